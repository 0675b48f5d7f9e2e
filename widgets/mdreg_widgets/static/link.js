// The page's state in the address bar.

const HOST_PARAMETER = /^(token|_xsrf|voila-.*)$/;

class Link {
  constructor(name) {
    this.name = name;
  }

  // Voilà's address is the page's own. JupyterLab's is shared by every open notebook.
  get standalone() {
    return "voila" in document.body.dataset;
  }

  get home() {
    const config = document.getElementById("jupyter-config-data")?.textContent;
    return JSON.parse(config ?? "{}").mdregHome ?? "../tree";
  }

  read(known) {
    if (!this.standalone && !location.pathname.endsWith(`/${this.name}.ipynb`)) return {};
    const ours = ([key]) => (this.standalone ? !HOST_PARAMETER.test(key) : known.includes(key));
    return Object.fromEntries([...new URLSearchParams(location.search)].filter(ours));
  }

  // Without the access token, so that it can be posted.
  shareable(state) {
    const url = new URL(this.standalone ? location.pathname : `${this.name}.ipynb`, location.href);
    url.search = new URLSearchParams(state);
    return url.href;
  }

  write(state) {
    if (!this.standalone) return;
    const url = new URL(location.href);
    const hosts = [...url.searchParams].filter(([key]) => HOST_PARAMETER.test(key));
    url.search = new URLSearchParams([...hosts, ...Object.entries(state)]);
    history.replaceState(history.state, "", url);
  }
}
