// Puts the packages into a started Pyodide. A visitor's worker and the build both use this.

const UNPACK = `
import marshal, pathlib, site
from compression import zstd

def unpack(archive):
    root = pathlib.Path(site.getsitepackages()[0])
    files = marshal.loads(zstd.decompress(archive.to_bytes()))
    for folder in {(root / name).parent for name in files}:
        folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (root / name).write_bytes(content)
    return str(root)

unpack`;

// `data` lists big files that few pages open. `read` gets one of them when Python first reads it.
export function openSession(python, archives, data, read) {
  const unpack = python.runPython(UNPACK);
  const [root] = archives.map((archive) => unpack(archive));
  for (const { name, size, source } of data) {
    const path = `${root}/${name}`;
    python.FS.mkdirTree(python.PATH.dirname(path));
    python.FS.writeFile(path, "");
    let contents;
    Object.defineProperties(python.FS.lookupPath(path).node, {
      usedBytes: { value: size },
      contents: { get: () => (contents ??= read(source)) },
    });
  }
  return python.pyimport("mdreg_widgets.site.session");
}
