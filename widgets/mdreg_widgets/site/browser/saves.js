// In JupyterLite, saves take turns. On a slow computer an autosave can start before the last one
// ends, and JupyterLab then asks the student about a conflict with their own file.

const awaitDocument = setInterval(() => {
  const context = window.jupyterapp?.shell.currentWidget?.context;
  if (!context) return;
  clearInterval(awaitDocument);
  const everyContext = Object.getPrototypeOf(context);
  const { save } = everyContext;
  let last = Promise.resolve();
  everyContext.save = function (...options) {
    const next = () => save.apply(this, options);
    return (last = last.then(next, next));
  };
}, 200);
