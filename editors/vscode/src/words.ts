/** Returns a number with its noun: "1 finding", "1,200 findings". */
export function count(number: number, noun: string): string {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

/**
 * A notification turns "[text](command:…)" into a link that runs the command. Messages can quote
 * a patch or a policy, which anyone may have written, so such links are broken with a space.
 */
export function withoutLinks(message: string): string {
  return message.replace(/\]\((?=command:|file:|https?:)/gi, "] (");
}

/** A quick pick draws "$(name)" as an icon, also in the name of a file. */
export function withoutIcons(label: string): string {
  return label.replace(/\$\([\w~-]+\)/g, "\\$&");
}
