# The 46 points of the FEI face database. Left and right are as seen in the picture.
name: fei46
points: 46
normalise: [9, 15]
parts:
  jaw: 17-29
  left_eye: 9-12
  right_eye: 13-16
  left_brow: 30-33
  right_brow: 34-37
  mouth: 2-8
  nose: 0-1 38-45
lines: [2-8 2, 9-12 9, 13-16 13, 17-29, 30-33, 34-37, 38-41 0-1 42-45]
mirror:
  0 2-3 8: 1 6-5 7
  9-12: 15-13 16
  17-22: 29-24
  30-33: 37-34
  38-41: 45-42
