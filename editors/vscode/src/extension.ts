import * as vscode from "vscode";
import { findAnchor } from "./anchors";
import * as commands from "./commands";
import { Documents } from "./documents";
import { offerInit, runInit } from "./init";
import { showingErrors } from "./messages";
import { ProjectChooser } from "./project";
import { Reviews } from "./review";
import { Server } from "./server";
import { Status } from "./status";
import { putOnPath } from "./terminal";
import { FindingsView } from "./view/findings";
import { JournalView } from "./view/journal";
import { SkippedView } from "./view/skipped";

/** What each command does, by its ID. The client library registers the server's own, so these IDs must differ from those. */
type CommandTable = Record<string, (...args: never[]) => unknown>;

let running: Server | undefined;

/** Registers the commands and views, and starts the server. */
export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const log = vscode.window.createOutputChannel("fixpack", { log: true });
  const status = new Status();
  const documents = new Documents("fixpack-text");
  const reviews = new Reviews();
  const project = new ProjectChooser();
  const server = new Server(context.extensionPath, log, status, documents, reviews);
  const findings = new FindingsView(server, context.workspaceState, documents);
  const skipped = new SkippedView(server);
  const journal = new JournalView(server);
  running = server;

  const table: CommandTable = {
    ...paletteCommands(server, project),
    ...reviewCommands(reviews),
    ...viewCommands(findings, skipped, journal),
    "fixpack.showLog": () => {
      log.show();
    },
  };
  const offer = () => offerInit(server, context, { viewIsOpen: findings.view.visible });

  context.subscriptions.push(
    ...[log, status, documents, reviews, project, findings, skipped, journal],
    ...Object.entries(table).map(([id, run]) =>
      vscode.commands.registerCommand(id, (...args: never[]) => showingErrors(() => run(...args))),
    ),
    server.onDidFindProgram((executable) => {
      putOnPath(context.environmentVariableCollection, executable);
    }),
    findings.view.onDidChangeVisibility(offer),
    vscode.workspace.onDidGrantWorkspaceTrust(() => server.restart().then(offer)),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      // The client library asks for the diagnostics of closed files only if the server offered them when it started.
      if (change.affectsConfiguration("fixpack.path") || change.affectsConfiguration("fixpack.workspaceDiagnostics")) {
        await server.restart();
      } else if (change.affectsConfiguration("fixpack")) {
        await server.sendSettings();
      }
    }),
  );
  await server.restart();
  offer().catch((error: unknown) => {
    log.warn("The projects could not be listed.", error);
  });
}

/** Stops the server. */
export async function deactivate(): Promise<void> {
  await running?.stop();
}

function paletteCommands(server: Server, project: ProjectChooser): CommandTable {
  return {
    "fixpack.fixAll": () => commands.fixAll(server),
    "fixpack.verifyFile": () => commands.verifyFile(server),
    "fixpack.verifyProject": async () => commands.verifyProject(server, await project.choose()),
    "fixpack.applyClipboardPatch": async () => commands.applyClipboardPatch(server, await project.choose()),
    "fixpack.findAnchor": async () => findAnchor(server, await project.choose()),
    "fixpack.writeFixPacket": async () => commands.writeFixPacket(server, await project.choose()),
    "fixpack.revertLast": async () => commands.revertLast(server, await project.choose()),
    "fixpack.init": async () => runInit(server, (await project.chooseFolder()).uri),
    "fixpack.toggleCompactView": () => commands.toggleCompactView(server),
    "fixpack.restart": () => server.restart(),
    "fixpack.getStarted": commands.getStarted,
  };
}

function reviewCommands(reviews: Reviews): CommandTable {
  const accept = reviews.decide.bind(reviews, true);
  const discard = reviews.decide.bind(reviews, false);
  return {
    "fixpack.review.accept": accept,
    "fixpack.review.discard": discard,
    // A button shows its command's title and, on a second line, its key. So each has a command with no key.
    "fixpack.review.applyButton": accept,
    "fixpack.review.applyWithChecksButton": accept,
    "fixpack.review.revertButton": accept,
    "fixpack.review.discardButton": discard,
  };
}

function viewCommands(findings: FindingsView, skipped: SkippedView, journal: JournalView): CommandTable {
  return {
    "fixpack.findings.preview": findings.apply.bind(findings, { review: "always", checks: false }),
    "fixpack.findings.apply": findings.apply.bind(findings, { review: "hidden", checks: false }),
    "fixpack.findings.applyWithChecks": findings.apply.bind(findings, { review: "hidden", checks: true }),
    "fixpack.findings.previewAll": () => findings.previewAll(),
    "fixpack.findings.skip": findings.skip.bind(findings),
    "fixpack.findings.group": () => findings.chooseGrouping(),
    "fixpack.findings.showNew": () => findings.setNewOnly(true),
    "fixpack.findings.showAll": () => findings.setNewOnly(false),
    "fixpack.findings.showMore": findings.showMore.bind(findings),
    "fixpack.findings.showNotices": () => findings.showNotices(),
    "fixpack.skipped.unskip": skipped.unskip.bind(skipped),
    "fixpack.journal.revert": journal.revert.bind(journal),
  };
}
