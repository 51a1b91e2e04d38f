import type { components } from '../api/schema';

/** As openapi-fetch hands it over: with tuples widened to arrays. */
type Wide<T> = T extends (infer Item)[]
  ? Wide<Item>[]
  : T extends object
    ? { [Key in keyof T]: Wide<T[Key]> }
    : T;
type Schemas = Wide<components['schemas']>;

export type Entry = Schemas['RoundEntry'];
export type Detail = Schemas['RoundDetail'];
export type LabelResult = Schemas['LabelResult'];
export type Diagnosis = Schemas['RoundDiagnosis'];
export type ErrorShare = Schemas['ErrorShare'];
export type Axis = Schemas['ConfusionCell']['true'];
export type ConfusedImage = Schemas['ConfusedImage'];
export type LossCurve = Schemas['LossCurve'];
export type Tuning = Schemas['TuningView'];
export type TuningCurve = Schemas['TuningCurve'];
