const counted = (count: number, one: string, many = `${one}s`): string =>
  `${count.toLocaleString('en')} ${count === 1 ? one : many}`

export const en = {
  locale: 'en',
  doneChecked: 'The goal is done and checked.',
  doneUnchecked: 'The goal is done, but not checked.',
  notDone: (why: string) => `Not done. ${why}`,
  noGoal: 'This conversation has had no goal. Type /loopx and a task to start one.',
  undone: (time: string) => `You used /loopx-undo on ${time}, so the files may differ from this report.`,
  seconds: (s: number) => `${s} s`,
  minutes: (m: number) => `${m} min`,
  hours: (h: number, m: number) => `${h} h ${m} min`,
  more: (count: number) => `and ${count.toLocaleString('en')} more`,
  seeAll: (goalId: string) => `Some lists are cut. For all of them: dsh-loopx report ${goalId} --json`,

  goal: (goalId: string, folder: string, started: string) => `Goal: ${goalId}, in ${folder}, started ${started}.`,
  objective: (text: string) => `Objective: ${text}`,
  todos: (done: number, total: number) => `Todos: ${done} of ${total} done.`,
  todoStates: { done: 'done', open: 'open', waiting: 'waiting', dropped: 'dropped' },

  noCheck: 'Check: none, so "done" is the agent\'s word.',
  check: (by: 'person' | 'agent', command: string) => `Check (${by === 'agent' ? "the agent's" : 'yours'}): ${command}`,
  checkPending: 'It runs when every todo is finished.',
  checkPassed: (time: string) => `It passed on ${time}.`,
  checkFailed: (time: string, exitCode: number | null | undefined) =>
    `It failed on ${time}${typeof exitCode === 'number' ? `, with exit code ${exitCode}` : ''}.`,
  checkTimedOut: (time: string) => `It ran out of time on ${time}.`,

  noCheckpoints: 'Files: not known, since this goal has no checkpoints.',
  noFiles: 'Files: none changed.',
  files: (count: number, lines: string) => `Files: ${count.toLocaleString('en')} changed, ${lines} lines.`,
  fileKinds: { added: 'new', deleted: 'deleted', changed: '' },
  binary: 'binary',
  turns: 'Turns that changed files (/loopx-undo N restores what was there before turn N):',
  turn: (number: number, time: string, files: number, lines: string) =>
    `${number}. ${time}: ${counted(files, 'file')}, ${lines}`,
  commits: (count: number) => `The agent made ${counted(count, 'commit')}:`,

  asked: 'Asked and not answered:',
  askedKinds: { gate: 'open question', approval: 'approval', question: 'question' },
  seeConversation: '(see the conversation)',
  answered: 'Asked and answered:',

  time: (worked: string, turns: number, waited: string) =>
    `Time: worked ${worked} in ${counted(turns, 'turn')}, waited ${waited}.`,
  outages: (count: number, span: string, causes: string) =>
    `Outages: ${count}, ${span} in all${causes && ` (${causes})`}.`,
  noOutages: 'Outages: none.',
  restarts: (count: number) => `Restarts: ${count}.`,
  spent: (tokens: string, money: string) => `Spent: ${tokens} tokens${money && `, about ${money}`}.`,
  usage: (input: string, cached: string, output: string, requests: number) =>
    `${input} uncached, ${cached} cached and ${output} output, in ${counted(requests, 'request')}.`,
  unreported: (count: number) => `${counted(count, 'request')} reported no usage.`,
  budget: (limits: string) => `Budget: ${limits}.`,
  tokens: (count: string) => `${count} tokens`,
  until: (time: string) => `until ${time}`,
}
