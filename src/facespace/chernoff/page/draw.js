// A row's inputs to its points and its drawing. Every number comes from Python, in `data`.
function pointsOf(inputs) {
  const points = Float64Array.from([...data.base, 1, 0]);
  inputs.forEach((input, k) => {
    const within = data.limit ? Math.min(Math.max(input, -data.limit), data.limit) : input;
    const amount = within + (data.eases ? Math.tanh(input - within) : 0);
    data.effects[k].forEach((effect, at) => { points[at] += amount * effect; });
  });
  for (const [upper, lower, gap, share] of data.stops) {
    upper.forEach((top, i) => {
      const above = 2 * top + 1, below = 2 * lower[i] + 1, short = Math.max(0, gap - points[below] + points[above]);
      points[above] -= share * short;
      points[below] += (1 - share) * short;
    });
  }
  return points;
}

function sized(canvas, width, height) {
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
  const context = canvas.getContext("2d");
  context.scale(devicePixelRatio, devicePixelRatio);
  return context;
}

function drawFace(canvas, width, inputs, colour) {
  const [left, top, across, down] = data.view, scale = width / across, points = pointsOf(inputs);
  const context = sized(canvas, width, down * scale);
  const vertices = data.pen.map((mix) => mix.reduce(([x, y], [at, real, imaginary]) => [
    x + real * points[2 * at] - imaginary * points[2 * at + 1],
    y + real * points[2 * at + 1] + imaginary * points[2 * at],
  ], [-left, -top]));
  Object.assign(context, { strokeStyle: data.ink, lineWidth: Math.max(0.8, width / 120), lineJoin: "round" });
  for (const { start, stop, fills, outlined } of data.strokes) {
    context.beginPath();
    vertices.slice(start, stop).forEach(([x, y]) => context.lineTo(x * scale, y * scale));
    if (fills.length) {
      context.closePath();
      context.fillStyle = `rgb(${fills[colour]})`;
      context.fill();
    }
    if (outlined) context.stroke();
  }
  return canvas;
}
