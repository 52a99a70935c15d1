/** Says to the model, in plain words, why nothing more was done and what to do. */
export class Refusal extends Error {
  static readonly RUN_AGAIN = 'The same command is safe to run again. If it fails twice, tell the person what it said.'
}
