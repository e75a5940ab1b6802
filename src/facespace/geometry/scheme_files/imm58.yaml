# The 58 points of the IMM face database. Left and right are as seen in the picture.
name: imm58
points: 58
normalise: [21, 13]
parts:
  jaw: 0-12
  right_eye: 13-20
  left_eye: 21-28
  right_brow: 29-33
  left_brow: 34-38
  mouth: 39-46
  nose: 47-57
lines: [0-12, 13-20 13, 21-28 21, 29-33, 34-38, 39-46 39, 47-57]
mirror:
  0-5: 12-7
  21-28: 13-20
  34-38: 29-33
  39-40 46: 43-42 44
  47-51: 57-53
same:
  ibug68: {6 21 25 17 13 39 41 43 45: 8 36 39 42 45 48 51 54 57}  # the chin, the eyes' corners and the lips
