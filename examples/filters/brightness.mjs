// A filter in JavaScript that gives the brightness of each frame, from 0 to 255. It needs only Node.js.
// docs/reference/filter-protocol.md describes the messages.

const input = process.stdin[Symbol.asyncIterator]();
let buffered = Buffer.alloc(0);

async function readMore() {
  const { value, done } = await input.next();
  if (done) process.exit(0);
  buffered = Buffer.concat([buffered, value]);
}

function take(count) {
  const taken = buffered.subarray(0, count);
  buffered = buffered.subarray(count);
  return taken;
}

// Returns Weir's next message, with the bytes that follow it as `data`.
async function receive() {
  while (!buffered.includes("\n")) await readMore();
  const message = JSON.parse(take(buffered.indexOf("\n") + 1));
  const size = message.bytes ?? 0;
  while (buffered.length < size) await readMore();
  return { ...message, data: take(size) };
}

function send(message) {
  process.stdout.write(`${JSON.stringify(message)}\n`);
}

async function ask(request) {
  send(request);
  const answer = await receive();
  if (answer.type === "refusal") throw new Error(answer.message);
  return answer;
}

function brightnessOf(pixels) {
  let sum = 0;
  for (let i = 0; i < pixels.length; i += 3) {
    sum += 0.299 * pixels[i] + 0.587 * pixels[i + 1] + 0.114 * pixels[i + 2];
  }
  return sum / (pixels.length / 3);
}

async function measureGranule() {
  let sum = 0;
  let index = 0;
  for (; ; index++) {
    const frame = await ask({ type: "frame", index });
    if (frame.type === "end") break;
    const image = await ask({ type: "image", index, size: 64 });
    const brightness = brightnessOf(image.data);
    send({ type: "row", values: { frame: frame.name, brightness } });
    sum += brightness;
  }
  send({ type: "columns", values: { mean: index > 0 ? sum / index : null } });
}

// Ctrl-C reaches this process too. Weir ends it by closing its input.
process.on("SIGINT", () => {});

for (;;) {
  const message = await receive();
  if (message.type === "start") {
    send({ type: "declaration", columns: { mean: "float" }, rows: { frame: "text", brightness: "float" } });
  } else if (message.type === "granule") {
    try {
      await measureGranule();
      send({ type: "done" });
    } catch (error) {
      send({ type: "error", message: error.stack });
    }
  }
}
