const SAMPLES_MAX = 200;

/** Measures the script time of recurring work, and keeps the latest samples. */
export class Meter {
  readonly samplesMs: number[] = [];
  private spentMs = 0;

  time<Result>(work: () => Result): Result {
    const start = performance.now();
    const result = work();
    this.spentMs += performance.now() - start;
    return result;
  }

  endRound(): void {
    if (this.samplesMs.push(this.spentMs) > SAMPLES_MAX) this.samplesMs.shift();
    this.spentMs = 0;
  }
}
