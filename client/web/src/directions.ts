import { Vector3 } from "three";

export const UP = new Vector3(0, 1, 0);
export const DOWN = new Vector3(0, -1, 0);
