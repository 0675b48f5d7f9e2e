"""One module a page. Each defines ``LESSON``: its settings, and views that turn them to scenes."""
