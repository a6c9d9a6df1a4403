"""One model of a document, with three writers: LaTeX, Markdown and HTML."""
