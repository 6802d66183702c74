/** The status's `playback`: the recording that the server plays back. */
export interface Playback {
  first: number;
  last: number;
}
