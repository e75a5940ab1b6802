# RetinaFace's five points on WIDER FACE: the eyes' centres, the nose tip and the mouth's corners, left first as seen.
name: wider5
points: 5
normalise: [0, 1]
parts:
  left_eye: 0
  right_eye: 1
  nose: 2
  mouth: 3-4
mirror:
  0 3: 1 4
same:
  ibug68: {2-4: 30 48 54}
