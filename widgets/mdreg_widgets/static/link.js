// The page's state in the address bar.

const HOST_PARAMETER = /^(token|_xsrf|voila-.*)$/;

class Link {
  // A standalone page has its own address. JupyterLab's is shared by every open notebook.
  constructor(name, standalone) {
    this.file = `${encodeURIComponent(name)}.ipynb`;
    this.standalone = standalone;
  }

  read(known) {
    if (!this.standalone && !location.pathname.endsWith(`/${this.file}`)) return {};
    const ours = ([key]) => (this.standalone ? !HOST_PARAMETER.test(key) : known.includes(key));
    return Object.fromEntries([...new URLSearchParams(location.search)].filter(ours));
  }

  // Without the access token, so that it can be posted.
  shareable(state, figure) {
    const url = new URL(this.standalone ? location.pathname : this.file, location.href);
    url.search = new URLSearchParams(state);
    url.hash = figure ?? (this.standalone ? location.hash : "");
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
