import type { Boxed } from '../api/client';
import type { components } from '../api/schema';

type Schemas = components['schemas'];
export type Answer = Boxed<Schemas['BlindAnswer']>;
export type Batch = Boxed<Schemas['SessionBatch']>;
export type Dispute = Boxed<Schemas['Dispute']>;
export type DisputeListing = Boxed<Schemas['DisputeListing']>;
export type Goal = Schemas['SessionGoal'];
export type MassUndo = Schemas['MassUndoView'];
export type Session = Schemas['SessionView'];
export type Source = Schemas['SessionIn']['source'];
export type Task = Schemas['SessionTask'];
export type Team = Schemas['TeamView'];
export type Teammate = Schemas['Teammate'];
export type UndoPreview = Schemas['UndoPreview'];
