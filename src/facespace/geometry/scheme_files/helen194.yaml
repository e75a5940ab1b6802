# The 194 points of Helen. Left and right are as seen in the picture.
name: helen194
points: 194
normalise: [144, 124]
parts:
  jaw: 0-40
  nose: 41-57
  mouth: 58-113
  outer_lips: 58-85
  inner_lips: 86-113
  right_eye: 114-133
  left_eye: 134-153
  right_brow: 154-173
  left_brow: 174-193
lines: [0-40, 41-57, 58-85 58, 86-113 86, 114-133 114, 134-153 134, 154-173 154, 174-193 174]
mirror:
  0-19: 40-21
  41-48: 57-50
  58-64 85-79: 71-65 72-78
  86-92 113-107: 99-93 100-106
  134-153: 114-133
  174-193: 154-173
