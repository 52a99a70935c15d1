// `/loopx TASK`, as the person typed it.

const COMMAND = /(^|\s)\/loopx(\s+|$)/

export const invokesLoopx = (text: string): boolean => COMMAND.test(text)

/** What the person wrote, without the command. */
export const taskIn = (text: string): string => text.replace(COMMAND, '$1').trim()
