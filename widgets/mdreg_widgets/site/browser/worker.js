// Starts Python, runs a page's cells in it, and answers the page's requests one by one.
// The build puts session.mjs before this file.

const fail = (error) => postMessage({ failed: error.message.trim().split("\n").at(-1) });

function downloader(files, base) {
  const total = Object.values(files).reduce((sum, { size }) => sum + size, 0);
  let received = 0;
  const count = (chunk, next) => {
    postMessage({ progress: (received += chunk.length) / total });
    next.enqueue(chunk);
  };
  return async (name, ...transforms) => {
    const response = await fetch(new URL(files[name].source, base));
    if (!response.ok) throw new Error(`The server answered ${response.status}`);
    const counted = response.body.pipeThrough(new TransformStream({ transform: count }));
    const body = transforms.reduce((stream, next) => stream.pipeThrough(next), counted);
    return new Uint8Array(await new Response(body).arrayBuffer());
  };
}

function readNow(url, python) {
  const request = Object.assign(new XMLHttpRequest(), { responseType: "arraybuffer" });
  request.open("GET", url, false);
  try {
    request.send();
    if (request.status === 200) return new Uint8Array(request.response);
  } catch {}
  fail(new Error("Its data did not arrive"));
  throw new python.FS.ErrnoError(python.ERRNO_CODES.EIO);
}

async function start({ base, loader, files, data, cells }) {
  const download = downloader(files, base);
  const unzipped = (name) => download(name, new DecompressionStream("gzip"));
  const [{ loadPyodide }, { default: createPyodideModule }, wasm, stdlib] = await Promise.all([
    import(new URL(`${loader}/pyodide.mjs`, base)),
    import(new URL(`${loader}/pyodide.asm.mjs`, base)),
    unzipped("wasm").then(WebAssembly.compile),
    unzipped("stdlib"),
  ]);
  // Python starts while these arrive.
  const archives = Promise.all([download("numpy"), download("course")]);
  const starting = loadPyodide({
    indexURL: new URL(loader, base).href,
    stdLibURL: URL.createObjectURL(new Blob([stdlib])),
    lockFileContents: { info: {}, packages: {} },
    createPyodideModule,
  });
  const [python, packages] = await Promise.all([starting, archives]);
  const session = openSession(python, packages, data, (path) => readNow(new URL(path, base), python));
  return session.open_page(JSON.stringify(cells));
}
