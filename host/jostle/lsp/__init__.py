"""The language server for behaviors. Importing its modules needs the `lsp` extra."""
