"""A format is one module or folder with a `read(source, options)`, and one row of `options.FORMATS`."""
