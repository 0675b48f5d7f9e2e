// The build's steps that need Node.js: `node tool.mjs NODE_MODULES STEP`, with JSON in and out.

import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { json } from "node:stream/consumers";
import { openSession } from "../browser/session.mjs";

const [modules, step] = process.argv.slice(2);
const require = createRequire(`${modules}/`);
const bytes = (path) => new Uint8Array(readFileSync(path));
const startPython = (options) => require("pyodide").loadPyodide({ stdout() {}, ...options });

const STEPS = {
  typeset: (formulas) =>
    formulas.map(([tex, displayMode]) => {
      try {
        return { html: require("katex").renderToString(tex, { displayMode, strict: false }) };
      } catch ({ message }) {
        return { error: message };
      }
    }),

  async pack(jobs) {
    const python = await startPython();
    python.runPython(readFileSync(new URL("pack.py", import.meta.url), "utf8"));
    const pack = python.runPython("lambda archive, kind: pack(archive.to_bytes(), kind)");
    for (const { source, target, kind } of jobs) writeFileSync(target, pack(bytes(source), kind).toJs());
    return null;
  },

  // For each page, why it cannot run in a browser, or "" if it can.
  async rehearse({ site, stdlib, files, data, scripts }) {
    const read = (source) => bytes(`${site}/${source}`);
    const python = await startPython({ stdLibURL: stdlib });
    const session = openSession(python, [read(files.numpy.source), read(files.course.source)], data, read);
    return scripts.map((cells) => session.rehearse(JSON.stringify(cells)));
  },
};

try {
  process.stdout.write(JSON.stringify(await STEPS[step](await json(process.stdin))));
} catch ({ message }) {
  // Node.js would print the line that failed, and Pyodide's is a megabyte long.
  console.error(message);
  process.exitCode = 1;
}
