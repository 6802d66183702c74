/** The status's `playback`: the recording that the server plays back. */
export interface Playback {
  first: number;
  last: number;
  /** Whether options have changed the run, so that it is not what was recorded. */
  what_if: boolean;
  /** Rises whenever a seek has moved the world. */
  jumps: number;
}

/** One of the welcome's `marks`: the recorded commands of a short stretch, of which it quotes a few. */
export interface Mark {
  tick: number;
  count: number;
  commands: [tick: number, text: string][];
}
