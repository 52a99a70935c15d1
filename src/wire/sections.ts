/** Sections of lines as plain text, with a blank line between two. Whatever is empty is left out. */
export function joinSections(sections: readonly (string | undefined)[][]): string {
  return sections
    .map((lines) => lines.filter(Boolean).join('\n'))
    .filter(Boolean)
    .join('\n\n')
}
