// Starts `jostle lsp` for .behavior files.
const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = (context) => {
  const settings = workspace.getConfiguration("jostle");
  const builtins = settings.get("builtins").flatMap((name) => ["--builtins", name]);
  const modules = workspace.createFileSystemWatcher("**/*.{behavior,lua}");
  context.subscriptions.push(modules);
  // The server starts in the first folder of the workspace, so relative paths count from there.
  client = new LanguageClient(
    "jostle",
    "Jostle",
    { command: settings.get("command"), args: ["lsp", "--stdio", ...builtins] },
    {
      documentSelector: ["file", "untitled"].map((scheme) => ({ scheme, language: "behavior" })),
      synchronize: { fileEvents: modules },
    },
  );
  return client.start();
};

exports.deactivate = () => client?.stop();
