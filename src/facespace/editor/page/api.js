// Requests to the server. Addresses are relative, so each carries the token of the page's own address.

export class Refusal extends Error {
  constructor(message, conflict = false) {
    super(message);
    this.conflict = conflict;
  }
}

async function send(address, options) {
  const response = await fetch(address, options).catch(() => {
    throw new Refusal("facespace edit does not answer. Is it still running?");
  });
  if (!response.ok) throw new Refusal(await response.text(), response.status === 409);
  return response;
}

export async function ask(address, method = "GET", content = undefined) {
  const headers = { "Content-Type": "application/json" };
  return (await send(`api/${address}`, { method, headers, body: JSON.stringify(content) })).json();
}

// A layer is the pixels `box` (left, top, right, bottom) of a photo, at most `side` pixels long.
export async function fetchLayer(id, box, side) {
  const response = await send(`api/photos/${id}/picture?box=${box.join(",")}&side=${side}`);
  return { box, bitmap: await createImageBitmap(await response.blob()) };
}
