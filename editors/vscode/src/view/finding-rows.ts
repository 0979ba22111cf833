// How the Findings view draws packs, findings and their groups.
import { posix } from "node:path";
import * as vscode from "vscode";
import { DiagnosticSeverity } from "vscode-languageclient/node";
import type { Group, Item } from "../protocol";
import { count } from "../words";
import { describe, openCommand, projectName, type Row } from "./tree";

/** A row of the Findings view. The one that shows more rows has neither an item nor a group. */
export interface FindingRow extends Row {
  /** Its pack or finding. */
  item?: Item;
  /** The key of its file or rule. */
  group?: string;
  children?: FindingRow[];
}

const severities = {
  [DiagnosticSeverity.Error]: { icon: "error", color: "problemsErrorIcon.foreground" },
  [DiagnosticSeverity.Warning]: { icon: "warning", color: "problemsWarningIcon.foreground" },
  [DiagnosticSeverity.Information]: { icon: "info", color: "problemsInfoIcon.foreground" },
  [DiagnosticSeverity.Hint]: { icon: "info", color: "descriptionForeground" },
};

const decisions = {
  AUTO: "Fix All applies it",
  SUGGEST: "it is applied only if you ask",
  SKIP: "its fix is not proposed",
};

/** Returns the row of a pack or a finding, under the row with the ID `parent`. */
export function itemRow(item: Item, parent: string): FindingRow {
  const id = `${parent} ${item.uri} ${item.id}`;
  const { color } = severities[item.severity];
  const { line, character } = item.range.start;
  // The findings of a pack share its score, so their rows leave it out.
  const children = item.members?.map((member) => ({ ...itemRow(member, id), label: member.title }));
  const place = describe(projectName(item.uri), `${item.path}:${line + 1}`);
  return {
    id,
    item,
    children,
    // The score comes first, because a narrow view cuts off the rest.
    label: `${item.rStar.toFixed(2)}  ${item.title}`,
    description: describe(shortPlace(item), item.scope, item.rule, projectName(item.uri)),
    tooltip: [
      item.title,
      describe(item.rule, children && count(children.length, "finding"), item.scope, place),
      item.plan
        ? `R* ${item.rStar.toFixed(2)}, ${item.decision}: ${decisions[item.decision]}.`
        : `R* ${item.rStar.toFixed(2)}. It has no fix to apply.`,
    ].join("\n"),
    iconPath: new vscode.ThemeIcon(iconOf(item), new vscode.ThemeColor(color)),
    collapsibleState: children?.length ? vscode.TreeItemCollapsibleState.Collapsed : undefined,
    contextValue: describe(item.plan && "fixable", item.canSkip && "skippable"),
    command: openCommand(item.uri, new vscode.Range(line, character, line, character)),
  };
}

/** Returns the row of a finding under its rule, where the messages are alike and the place tells the rows apart. */
export function placeRow(item: Item, parent: string): FindingRow {
  return {
    ...itemRow(item, parent),
    label: `${item.rStar.toFixed(2)}  ${shortPlace(item)}`,
    description: describe(item.scope, item.title, projectName(item.uri)),
  };
}

function shortPlace({ path, range }: Item): string {
  return `${posix.basename(path)}:${range.start.line + 1}`;
}

function iconOf({ kind, plan, severity }: Item): string {
  if (kind === "pack") {
    return "package";
  }
  return plan ? "lightbulb" : severities[severity].icon;
}

/** Returns the row of a file or a rule, without its children. */
export function groupRow({ key, label, uri, findings, rStar }: Group): FindingRow {
  const folder = posix.dirname(label);
  return {
    id: `group ${key}`,
    group: key,
    label: uri ? posix.basename(label) : label,
    description: describe(count(findings, "finding"), uri && folder !== "." && folder, uri && projectName(uri)),
    tooltip: `${label}\n${count(findings, "finding")}, with R* up to ${rStar.toFixed(2)}`,
    resourceUri: uri ? vscode.Uri.parse(uri) : undefined,
    iconPath: uri ? vscode.ThemeIcon.File : new vscode.ThemeIcon("law"),
    collapsibleState: vscode.TreeItemCollapsibleState.Collapsed,
    contextValue: describe("fixable", "skippable"),
  };
}

/** Returns the row that stands for those beyond the limit, if there are any. `group` is empty at the top. */
export function moreRows(more: number | undefined, group: string): FindingRow[] {
  if (!more) {
    return [];
  }
  return [
    {
      id: `more ${group}`,
      label: `${more.toLocaleString("en")} more…`,
      tooltip: "Click to show more rows.",
      iconPath: new vscode.ThemeIcon("ellipsis"),
      command: { title: "Show More", command: "fixpack.findings.showMore", arguments: [group] },
    },
  ];
}
