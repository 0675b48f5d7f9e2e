// Starts Python, runs a notebook's cells in it, and answers the page's requests in order.
// The build puts session.mjs before this file.

const fail = (error) => postMessage({ failure: `${error.message ?? error}`.trim().split("\n").at(-1) });

function downloader(files, base) {
  const total = Object.values(files).reduce((sum, { size }) => sum + size, 0);
  let received = 0;
  const count = (chunk, next) => {
    postMessage({ progress: (received += chunk.length) / total });
    next.enqueue(chunk);
  };
  return async (name) => {
    const response = await fetch(new URL(files[name].source, base));
    if (!response.ok) throw new Error(`The server answered ${response.status}`);
    return response.body.pipeThrough(new TransformStream({ transform: count }));
  };
}

const unzipped = (stream) => stream.pipeThrough(new DecompressionStream("gzip"));
const bytesOf = async (stream) => new Uint8Array(await new Response(stream).arrayBuffer());

// Python is waiting for these bytes, so the request blocks.
function readNow(url, python) {
  const request = Object.assign(new XMLHttpRequest(), { responseType: "arraybuffer" });
  request.open("GET", url, false);
  try {
    request.send();
    if (request.status === 200) return new Uint8Array(request.response);
  } catch {}
  fail("Its data did not arrive");
  throw new python.FS.ErrnoError(python.ERRNO_CODES.EIO);
}

// Pyodide fetches its WebAssembly under a fixed name, and only logs a failure to start it.
function supplyWasm(bytes) {
  const plainFetch = fetch;
  globalThis.fetch = (url, options) =>
    `${url}`.endsWith("/pyodide.asm.wasm") ? Promise.resolve(bytes) : plainFetch(url, options);
  WebAssembly.instantiateStreaming = async (source, imports) =>
    WebAssembly.instantiate(await source, imports).catch(fail);
}

async function start({ base, loader, lock, installer, files, data, cells }) {
  const download = downloader(files, base);
  const [{ loadPyodide }, { default: createPyodideModule }, wasm, stdlib] = await Promise.all([
    import(new URL("pyodide.mjs", new URL(loader, base))),
    import(new URL("pyodide.asm.mjs", new URL(loader, base))),
    ...["wasm", "stdlib"].map((name) => download(name).then(unzipped).then(bytesOf)),
  ]);
  supplyWasm(wasm);
  // The packages arrive while Python starts.
  const [python, ...packages] = await Promise.all([
    loadPyodide({
      indexURL: new URL(loader, base).href,
      stdLibURL: URL.createObjectURL(new Blob([stdlib])),
      lockFileContents: lock,
      createPyodideModule,
    }),
    ...["numpy", "course"].map((name) => download(name).then(bytesOf)),
  ]);
  const read = (path) => readNow(new URL(path, base), python);
  const session = openSession(python, installer, packages, data, read).Session(JSON.stringify(cells));
  postMessage({ ready: true });
  return session;
}

function answer(session, { page, request }) {
  const result = session.reply(page, request);
  const [reply, ...buffers] = result.toJs();
  result.destroy();
  postMessage({ reply, buffers });
}

onmessage = ({ data: plan }) => {
  const started = start(plan);
  started.catch(fail);
  onmessage = ({ data }) => started.then((session) => answer(session, data)).catch(fail);
};
