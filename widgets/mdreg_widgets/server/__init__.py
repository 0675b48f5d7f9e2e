"""Serving the course: Voilà's configuration, its template, and the classroom."""
