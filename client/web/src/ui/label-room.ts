import type { Box2 } from "three";

// Testing whether a label is in sight casts a ray through the blocks.
const SIGHT_TESTS_MAX = 80;

export interface Candidate<Subject> {
  subject: Subject;
  /** Where two collide, the heavier wins, or else the earlier. */
  weight: number;
  /** Where its label would be in the window, and where the thing itself is. */
  label: Box2;
  body: Box2;
}

/** The first `limit` whose label covers neither the label nor the body of one that beats it. */
export function labelsThatFit<Subject>(
  candidates: Candidate<Subject>[],
  limit: number,
  isInSight: (subject: Subject) => boolean,
): Subject[] {
  const heaviestFirst = candidates.toSorted((one, other) =>
    one.weight === other.weight ? 0 : other.weight - one.weight,
  );
  const verdicts = new Map<Candidate<Subject>, boolean>();
  let sightTests = 0;

  const isBeaten = (candidate: Candidate<Subject>): boolean => {
    for (const rival of heaviestFirst) {
      if (rival === candidate) break;
      const { label } = candidate;
      const collides = label.intersectsBox(rival.label) || label.intersectsBox(rival.body);
      if (collides && shows(rival)) return true;
    }
    return false;
  };
  const shows = (candidate: Candidate<Subject>): boolean => {
    let verdict = verdicts.get(candidate);
    if (verdict === undefined) {
      verdict = sightTests < SIGHT_TESTS_MAX && !isBeaten(candidate);
      verdict &&= ++sightTests <= SIGHT_TESTS_MAX && isInSight(candidate.subject);
      verdicts.set(candidate, verdict);
    }
    return verdict;
  };

  const chosen: Subject[] = [];
  for (const candidate of candidates) {
    if (shows(candidate) && chosen.push(candidate.subject) >= limit) break;
  }
  return chosen;
}
