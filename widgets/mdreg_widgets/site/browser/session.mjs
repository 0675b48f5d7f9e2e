// Puts the packages into a started Pyodide. A visitor's worker and the build both use this.
//
// `installer` is the text of install.py. `data` lists big files that few visits need, and `read`
// gets one of them when Python first reads it.
export function openSession(python, installer, archives, data, read) {
  python.runPython(installer);
  const root = python.runPython("lambda *all: install(*(each.to_bytes() for each in all))")(...archives);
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
