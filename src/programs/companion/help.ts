export const USAGE = {
  start: 'start --objective TEXT --todo TEXT [--todo TEXT ...] [--check COMMAND]',
  done: 'done --todo N [--evidence TEXT] [--review TEXT]',
  progress: 'progress --todo N --note TEXT [--review TEXT]',
  add: 'add --todo TEXT [--todo TEXT ...]',
  reword: 'reword --todo N --text TEXT',
  drop: 'drop --todo N --reason TEXT',
  defer: 'defer --todo N --until TIME',
  ask: 'ask --question TEXT',
  answer: 'answer --text TEXT [--question N]',
  review: 'review --text TEXT',
  pause: 'pause',
  show: 'show',
}

export type Verb = keyof typeof USAGE

const MEANING: Record<Verb, string> = {
  start: 'Start a goal. While one is under way, add these todos to it.',
  done: 'The todo is finished. The evidence says what you checked.',
  progress: 'The todo is not finished. The next turn goes on with it, and gets your note.',
  add: 'Add todos at the end of the plan.',
  reword: 'Change what a todo says.',
  drop: 'The todo is no longer wanted. Not for one that is merely hard.',
  defer: 'The todo must wait until TIME: 20m, 3h, 2d or 2031-01-31T07:30.',
  ask: 'Ask the person. The goal stops until they answer, so first do the todos that do not need it.',
  answer: "Pass on the person's answer, never your own.",
  review: 'Say how the work stands against the objective, when asked to.',
  pause: 'Stop automatic turns until the person presses Start.',
  show: 'The goal and its todos.',
}

export const HELP = [
  ...Object.entries(USAGE).map(([verb, usage]) => `loopx-goal ${usage}\n    ${MEANING[verb as Verb]}`),
  "Keep the --goal and --turn that a turn's line gives you. Every command is safe to run again.",
].join('\n')
