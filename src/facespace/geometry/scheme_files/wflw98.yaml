# The 98 points of WFLW. Left and right are as seen in the picture.
name: wflw98
points: 98
normalise: [60, 72]
parts:
  jaw: 0-32
  left_brow: 33-41
  right_brow: 42-50
  nose: 51-59
  left_eye: 60-67
  right_eye: 68-75
  mouth: 76-95
  inner_lips: 88-95
  pupils: 96-97
lines: [0-32, 33-41 33, 42-50 42, 51-54, 55-59, 60-67 60, 68-75 68, 76-87 76, 88-95 88]
mirror:
  0-15: 32-17
  33-41: 46-42 50-47
  55-56: 59-58
  60-67 96: 72-68 75-73 97
  76-78 87-86: 82-80 83-84
  88-89 95: 92-91 93
same:
  ibug68:  # the two schemes place brows and lids a little differently
    0 2 4 6 8 10 12 14 16 18 20 22 24 26 28 30 32: 0-16
    33-37 42-46 51-59: 17-35
    60-61 63-65 67-69 71-73 75: 36-47
    76-95: 48-67
