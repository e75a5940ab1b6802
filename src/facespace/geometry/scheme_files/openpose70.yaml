# OpenPose's face: the 68 points of 300-W, then the two pupils. Left and right are as seen in the picture.
name: openpose70
points: 70
normalise: [36, 45]
parts:
  jaw: 0-16
  left_brow: 17-21
  right_brow: 22-26
  nose: 27-35
  left_eye: 36-41
  right_eye: 42-47
  mouth: 48-67
  inner_lips: 60-67
lines: [0-16, 17-21, 22-26, 27-30, 31-35, 36-41 36, 42-47 42, 48-59 48, 60-67 60]
mirror:
  0-7: 16-9
  17-21: 26-22
  31-32: 35-34
  36-41: 45-42 47-46
  48-50 59-58: 54-52 55-56
  60-61 67 68: 64-63 65 69
same:
  ibug68: {0-67: 0-67}
  dlib70: {0-69: 2-69 0-1}
