import * as vscode from "vscode";
import { findAnchor } from "./anchors";
import { applyWithChecks, fixAll, revertLast, toggleCompactView, writeFixPacket } from "./commands";
import { applyClipboardPatch } from "./patch";
import { Preview } from "./preview";
import { Server } from "./server";
import { Status } from "./status";

let running: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const log = vscode.window.createOutputChannel("fixpack", { log: true });
  const status = new Status();
  const preview = new Preview();
  const server = new Server(context.extensionPath, log, status, preview);
  running = server;

  // The client library registers the server's own commands, so these IDs must differ from those.
  const commands: Record<string, () => unknown> = {
    "fixpack.fixAll": () => fixAll(server),
    "fixpack.verifyFile": () => applyWithChecks(server, { project: false }),
    "fixpack.verifyProject": () => applyWithChecks(server, { project: true }),
    "fixpack.applyClipboardPatch": () => applyClipboardPatch(server, preview),
    "fixpack.findAnchor": () => findAnchor(server),
    "fixpack.writeFixPacket": () => writeFixPacket(server),
    "fixpack.revertLast": () => revertLast(server),
    "fixpack.toggleCompactView": () => toggleCompactView(server),
    "fixpack.restart": () => server.restart(),
    "fixpack.showLog": () => {
      log.show();
    },
  };

  context.subscriptions.push(
    log,
    status,
    preview,
    ...Object.entries(commands).map(([id, run]) => vscode.commands.registerCommand(id, run)),
    vscode.workspace.onDidGrantWorkspaceTrust(() => server.restart()),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("fixpack.path")) {
        await server.restart();
      } else if (change.affectsConfiguration("fixpack")) {
        await server.sendSettings();
      }
    }),
  );
  await server.restart();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
