# WebMorph's dlib70 template: the two pupils, then the 68 points of 300-W. Left and right are as seen in the picture.
name: dlib70
points: 70
normalise: [38, 47]
parts:
  jaw: 2-18
  left_brow: 19-23
  right_brow: 24-28
  nose: 29-37
  left_eye: 38-43
  right_eye: 44-49
  mouth: 50-69
  inner_lips: 62-69
lines: [2-18, 19-23, 24-28, 29-32, 33-37, 38-43 38, 44-49 44, 50-61 50, 62-69 62]
mirror:
  0 2-9: 1 18-11
  19-23: 28-24
  33-34: 37-36
  38-43: 47-44 49-48
  50-52 61-60: 56-54 57-58
  62-63 69: 66-65 67
same:
  ibug68: {2-69: 0-67}
