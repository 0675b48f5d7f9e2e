// The build's steps that need Node.js: `node tool.mjs NODE_MODULES STEP`, with JSON in and out.

import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { json } from "node:stream/consumers";
import { openSession } from "../browser/session.mjs";

const [modules, step] = process.argv.slice(2);
const require = createRequire(`${modules}/`);
const bytes = (path) => new Uint8Array(readFileSync(path));
const text = (name) => readFileSync(new URL(name, import.meta.url), "utf8");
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

  async compile({ path, optimize }) {
    // Columns in tracebacks would only make the download bigger.
    const python = await startPython({ env: { PYTHONNODEBUGRANGES: "1" } });
    python.runPython(text("compile.py"));
    const compile = python.runPython("lambda zip, level: compile_zip(zip.to_bytes(), level)");
    writeFileSync(path, compile(bytes(path), optimize).toJs());
    return null;
  },

  async rehearse({ stdlib, packages, scripts }) {
    const python = await startPython({ stdLibURL: stdlib });
    const session = openSession(python, text("../browser/install.py"), [bytes(packages)], []);
    const obstacles = scripts.map((cells) => session.rehearse(JSON.stringify(cells)));
    return { obstacles, modules: python.runPython("list(sys.modules)").toJs() };
  },
};

try {
  process.stdout.write(JSON.stringify(await STEPS[step](await json(process.stdin))));
} catch ({ message }) {
  // Node.js would print the line that failed, and Pyodide's is a megabyte long.
  console.error(message);
  process.exitCode = 1;
}
