files: {finder: 6fbf35b5880a9da9ed969ce3c4a3e5a3, fast: fe1733f3c1543661d73700d44a282d97, accurate: d9b62260a6c8596bac94b3e2b22f71cc, portrait: bd39ad0a31414b0612c8c5a613795f0f}
landmarks:
  test:
    accurate, whole photo: {faces: 554.0, found_percent: 100.0, pixels: 7.4709, mae_pixels: 4.6847, nme: 2.7344, failure_percent: 0.0, fr10_percent: 0.0, auc10: 0.7266}
    accurate, true boxes: {faces: 554.0, found_percent: 100.0, pixels: 7.4623, mae_pixels: 4.678, nme: 2.7284, failure_percent: 0.0, fr10_percent: 0.0, auc10: 0.7272}
    fast, whole photo: {faces: 554.0, found_percent: 100.0, pixels: 8.248, mae_pixels: 5.1965, nme: 2.9889, failure_percent: 0.0, fr10_percent: 0.0, auc10: 0.7011}
    fast, true boxes: {faces: 554.0, found_percent: 100.0, pixels: 8.2157, mae_pixels: 5.1756, nme: 2.9725, failure_percent: 0.0, fr10_percent: 0.0, auc10: 0.7027}
    mean shape, true boxes: {faces: 554.0, found_percent: 100.0, nme: 16.9596, fr10_percent: 74.9097}
  any_angle:
    accurate, whole photo: {faces: 554.0, found_percent: 100.0, pixels: 7.4813, mae_pixels: 4.7593, nme: 2.7346, failure_percent: 0.0, fr10_percent: 0.0, auc10: 0.7265}
    accurate, true boxes: {faces: 554.0, found_percent: 100.0, pixels: 7.4754, mae_pixels: 4.7548, nme: 2.7346, failure_percent: 0.0, fr10_percent: 0.0, auc10: 0.7265}
    fast, whole photo: {faces: 554.0, found_percent: 100.0, pixels: 8.2841, mae_pixels: 5.2694, nme: 3.0068, failure_percent: 0.0, fr10_percent: 0.0, auc10: 0.6993}
    fast, true boxes: {faces: 554.0, found_percent: 100.0, pixels: 8.2168, mae_pixels: 5.2284, nme: 2.9792, failure_percent: 0.0, fr10_percent: 0.0, auc10: 0.7021}
  wflw:
    accurate, all: {faces: 393.0, found_percent: 92.8753, nme: 6.28, fr10_percent: 16.0305, nme_from_true_boxes: 7.6693}
    accurate, turned: {faces: 58.0, found_percent: 82.7586, nme: 10.6782, fr10_percent: 60.3448, nme_from_true_boxes: 17.3693}
    accurate, covered: {faces: 141.0, found_percent: 87.234, nme: 6.4407, fr10_percent: 20.5674, nme_from_true_boxes: 9.7934}
    accurate, cropped: {faces: 393.0, found_percent: 93.6387, nme: 6.3802, fr10_percent: 16.285, nme_from_true_boxes: 7.349}
    fast, all: {faces: 393.0, found_percent: 93.8931, nme: 6.5935, fr10_percent: 17.0483, nme_from_true_boxes: 7.996}
    fast, turned: {faces: 58.0, found_percent: 87.931, nme: 11.7443, fr10_percent: 60.3448, nme_from_true_boxes: 19.0646}
    fast, covered: {faces: 141.0, found_percent: 87.9433, nme: 6.7321, fr10_percent: 22.695, nme_from_true_boxes: 10.1675}
    fast, cropped: {faces: 393.0, found_percent: 94.1476, nme: 6.7175, fr10_percent: 18.8295, nme_from_true_boxes: 7.7374}
  scenes:
    accurate: {photos: 186.0, faces: 583.0, found_percent: 69.9828, false_faces: 0.0}
    fast: {photos: 186.0, faces: 583.0, found_percent: 71.012, false_faces: 3.0}
  accurate_by_trait:
    face size 82 to 174: {faces: 139.0, found_percent: 100.0, nme: 2.9509, fr10_percent: 0.0}
    face size 174 to 362: {faces: 139.0, found_percent: 100.0, nme: 2.6715, fr10_percent: 0.0}
    face size 363 to 653: {faces: 138.0, found_percent: 100.0, nme: 2.6611, fr10_percent: 0.0}
    face size 660 to 2334: {faces: 138.0, found_percent: 100.0, nme: 2.6531, fr10_percent: 0.0}
    blur 0.47 to 0.67: {faces: 139.0, found_percent: 100.0, nme: 2.98, fr10_percent: 0.0}
    blur 0.67 to 0.72: {faces: 139.0, found_percent: 100.0, nme: 2.7269, fr10_percent: 0.0}
    blur 0.72 to 0.75: {faces: 138.0, found_percent: 100.0, nme: 2.5838, fr10_percent: 0.0}
    blur 0.75 to 0.86: {faces: 138.0, found_percent: 100.0, nme: 2.6453, fr10_percent: 0.0}
    head turn 0 to 5: {faces: 139.0, found_percent: 100.0, nme: 2.454, fr10_percent: 0.0}
    head turn 5 to 11: {faces: 139.0, found_percent: 100.0, nme: 2.5691, fr10_percent: 0.0}
    head turn 11 to 19: {faces: 138.0, found_percent: 100.0, nme: 2.7312, fr10_percent: 0.0}
    head turn 19 to 50: {faces: 138.0, found_percent: 100.0, nme: 3.1865, fr10_percent: 0.0}
    skin lightness 13 to 57: {faces: 139.0, found_percent: 100.0, nme: 2.8368, fr10_percent: 0.0}
    skin lightness 57 to 68: {faces: 139.0, found_percent: 100.0, nme: 2.7982, fr10_percent: 0.0}
    skin lightness 68 to 76: {faces: 138.0, found_percent: 100.0, nme: 2.6825, fr10_percent: 0.0}
    skin lightness 76 to 98: {faces: 138.0, found_percent: 100.0, nme: 2.619, fr10_percent: 0.0}
  fast_by_trait:
    face size 82 to 174: {faces: 139.0, found_percent: 100.0, nme: 3.1448, fr10_percent: 0.0}
    face size 174 to 362: {faces: 139.0, found_percent: 100.0, nme: 2.9251, fr10_percent: 0.0}
    face size 363 to 653: {faces: 138.0, found_percent: 100.0, nme: 2.9488, fr10_percent: 0.0}
    face size 660 to 2334: {faces: 138.0, found_percent: 100.0, nme: 2.9361, fr10_percent: 0.0}
    blur 0.47 to 0.67: {faces: 139.0, found_percent: 100.0, nme: 3.2678, fr10_percent: 0.0}
    blur 0.67 to 0.72: {faces: 139.0, found_percent: 100.0, nme: 2.9637, fr10_percent: 0.0}
    blur 0.72 to 0.75: {faces: 138.0, found_percent: 100.0, nme: 2.8166, fr10_percent: 0.0}
    blur 0.75 to 0.86: {faces: 138.0, found_percent: 100.0, nme: 2.9056, fr10_percent: 0.0}
    head turn 0 to 5: {faces: 139.0, found_percent: 100.0, nme: 2.7418, fr10_percent: 0.0}
    head turn 5 to 11: {faces: 139.0, found_percent: 100.0, nme: 2.8391, fr10_percent: 0.0}
    head turn 11 to 19: {faces: 138.0, found_percent: 100.0, nme: 2.9734, fr10_percent: 0.0}
    head turn 19 to 50: {faces: 138.0, found_percent: 100.0, nme: 3.4041, fr10_percent: 0.0}
    skin lightness 13 to 57: {faces: 139.0, found_percent: 100.0, nme: 3.1125, fr10_percent: 0.0}
    skin lightness 57 to 68: {faces: 139.0, found_percent: 100.0, nme: 3.0522, fr10_percent: 0.0}
    skin lightness 68 to 76: {faces: 138.0, found_percent: 100.0, nme: 2.9235, fr10_percent: 0.0}
    skin lightness 76 to 98: {faces: 138.0, found_percent: 100.0, nme: 2.8661, fr10_percent: 0.0}
  infants:
    accurate: {faces: 21.0, found_percent: 100.0, nme: 2.4633, fr10_percent: 0.0}
    fast: {faces: 21.0, found_percent: 100.0, nme: 2.7182, fr10_percent: 0.0}
  accurate_hard:
    as it is: {faces: 53.0, found_percent: 100.0, nme: 3.1491, fr10_percent: 0.0}
    tilted 35 degrees: {faces: 53.0, found_percent: 100.0, nme: 3.1355, fr10_percent: 0.0}
    on its side: {faces: 53.0, found_percent: 100.0, nme: 3.1504, fr10_percent: 0.0}
    upside down: {faces: 53.0, found_percent: 100.0, nme: 3.1547, fr10_percent: 0.0}
    40 px face: {faces: 53.0, found_percent: 98.1132, nme: 3.4844, fr10_percent: 1.8868}
    3,000 px face: {faces: 53.0, found_percent: 100.0, nme: 3.1583, fr10_percent: 0.0}
    fills the frame: {faces: 53.0, found_percent: 100.0, nme: 3.2561, fr10_percent: 0.0}
    a quarter beyond the edge: {faces: 53.0, found_percent: 100.0, nme: 3.6759, fr10_percent: 0.0}
    sunglasses drawn on: {faces: 53.0, found_percent: 100.0, nme: 3.589, fr10_percent: 0.0}
    hand drawn over the mouth: {faces: 53.0, found_percent: 100.0, nme: 3.9307, fr10_percent: 0.0}
    underexposed 3 stops: {faces: 53.0, found_percent: 100.0, nme: 3.1768, fr10_percent: 0.0}
  fast_hard:
    as it is: {faces: 53.0, found_percent: 100.0, nme: 3.4219, fr10_percent: 0.0}
    tilted 35 degrees: {faces: 53.0, found_percent: 100.0, nme: 3.4178, fr10_percent: 0.0}
    on its side: {faces: 53.0, found_percent: 100.0, nme: 3.4627, fr10_percent: 0.0}
    upside down: {faces: 53.0, found_percent: 100.0, nme: 3.4186, fr10_percent: 0.0}
    40 px face: {faces: 53.0, found_percent: 98.1132, nme: 3.6687, fr10_percent: 1.8868}
    3,000 px face: {faces: 53.0, found_percent: 100.0, nme: 3.4386, fr10_percent: 0.0}
    fills the frame: {faces: 53.0, found_percent: 100.0, nme: 3.5022, fr10_percent: 0.0}
    a quarter beyond the edge: {faces: 53.0, found_percent: 100.0, nme: 4.0209, fr10_percent: 0.0}
    sunglasses drawn on: {faces: 53.0, found_percent: 100.0, nme: 4.0424, fr10_percent: 0.0}
    hand drawn over the mouth: {faces: 53.0, found_percent: 100.0, nme: 4.2866, fr10_percent: 0.0}
    underexposed 3 stops: {faces: 53.0, found_percent: 100.0, nme: 3.5119, fr10_percent: 0.0}
  checks:
    accurate: {rank_correlation: -0.6069, false_faces: 0.0}
    fast: {rank_correlation: -0.6104, false_faces: 0.0}
portrait:
  test:
    portrait: {all 174: 2.3545, ears: 3.4951, hairline: 4.8759, inner: 2.0987}
    mean shape: {all 174: 10.7848, ears: 7.8894, hairline: 12.2002, inner: 10.8723}
  averages:
    portrait: {rms: 1.189}
    68 points: {rms: 2.9489}
  groups:
    portrait, everyone: {faces: 15.0, found_percent: 100.0, nme: 1.9298, fr10_percent: 0.0}
    portrait, female: {faces: 8.0, found_percent: 100.0, nme: 1.851, fr10_percent: 0.0}
    portrait, male: {faces: 7.0, found_percent: 100.0, nme: 2.0199, fr10_percent: 0.0}
    portrait, white: {faces: 8.0, found_percent: 100.0, nme: 1.6975, fr10_percent: 0.0}
    portrait, east asian: {faces: 3.0, found_percent: 100.0, nme: 2.0215, fr10_percent: 0.0}
    portrait, black: {faces: 3.0, found_percent: 100.0, nme: 1.9692, fr10_percent: 0.0}
    68 points, everyone: {faces: 102.0, found_percent: 100.0, nme: 1.4428, fr10_percent: 0.0}
    68 points, female: {faces: 49.0, found_percent: 100.0, nme: 1.4174, fr10_percent: 0.0}
    68 points, male: {faces: 53.0, found_percent: 100.0, nme: 1.4663, fr10_percent: 0.0}
    68 points, white: {faces: 69.0, found_percent: 100.0, nme: 1.4656, fr10_percent: 0.0}
    68 points, east asian: {faces: 9.0, found_percent: 100.0, nme: 1.2728, fr10_percent: 0.0}
    68 points, west asian: {faces: 10.0, found_percent: 100.0, nme: 1.2598, fr10_percent: 0.0}
    68 points, black: {faces: 13.0, found_percent: 100.0, nme: 1.59, fr10_percent: 0.0}
  turned:
    portrait: {faces: 80.0, found_percent: 100.0, nme: 3.7368, fr10_percent: 6.25}
    68 points: {faces: 80.0, found_percent: 100.0, nme: 3.7888, fr10_percent: 6.25}
