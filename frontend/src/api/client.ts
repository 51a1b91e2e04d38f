import createClient from 'openapi-fetch';
import type { components, paths } from './schema';

type Schemas = components['schemas'];
export type ClusterLink = Schemas['ClusterLink'];
export type ImageRow = Schemas['ImageRow'];
export type LinkSide = Schemas['LinkSide'];
export type Rearrangement = Schemas['Rearranged']['undo'];
export type Representative = Schemas['Representative'];
export type TreeLine = Schemas['TreeLine'];
export type Colleague = Schemas['Colleague'];
export type DecisionNews = Schemas['DecisionNews'];
export type Decision = Schemas['DecisionView'];
export type DecisionIn = Schemas['DecisionIn'];
export type Detection = Schemas['DetectionView'];
export type GridLevel = Schemas['GridLevel'];
export type Flag = Schemas['Flag'];
export type FlagPage = Schemas['FlagPage'];
export type ImageCard = Schemas['ImageCard'];
export type ImageDetail = Schemas['ImageDetail'];
export type Job = Schemas['JobView'];
export type Label = Schemas['LabelView'];
export type LabelUse = Schemas['LabelUse'];
export type LabelledBox = Schemas['BoxView'];
export type Mismatch = Schemas['MismatchView'];
export type ProjectListing = Schemas['ProjectListing'];
export type ProjectSummary = Schemas['ProjectSummary'];
export type QuestionPage = Schemas['QuestionPage'];
export type Question = Schemas['Question'];
export type ReachedBox = Schemas['ReachedBox'];
export type Words = Schemas['LabelWords'];
export type WordDecisionIn = Schemas['WordDecisionIn'];

const TIMEOUT_MS = 30_000;

export const api = createClient<paths>({
  fetch: (request) => fetch(request, { signal: AbortSignal.timeout(TIMEOUT_MS) }),
});

/** A request that failed, worded for the user. Status 0 means that no answer came. */
export class ApiError extends Error {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }

  /** Whether the same request can never succeed, however often it is sent. */
  get final(): boolean {
    return this.status >= 400 && this.status < 500 && ![401, 408, 429].includes(this.status);
  }
}

/** openapi-fetch widens the schema's tuples to arrays. This gives boxes their four corners back. */
export type Boxed<T> = { [Key in keyof T]: Key extends 'box' ? LabelledBox['box'] : Boxed<T[Key]> };

type Result<T> = { data: T; error?: undefined } | { data?: undefined; error: ApiError };

export type Answer<T> = { data?: T; error?: Schemas['Problem']; response: Response };

export async function attempt<T>(request: Promise<Answer<T>>): Promise<Result<Boxed<T>>> {
  try {
    const { data, error, response } = await request;
    if (data !== undefined || response.status === 204) return { data: data as Boxed<T> };
    const message = error?.detail ?? `The server answered with status ${response.status}.`;
    return { error: new ApiError(message, response.status) };
  } catch {
    return { error: new ApiError('The server does not answer. Is Capsight still running?', 0) };
  }
}
