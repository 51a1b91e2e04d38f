import { api, ApiError, attempt, type ImageDetail } from '../api/client';
import { loadImage, sendDecision } from './channel';
import { isMoot } from './conflict';
import { bodyOf, type Letter } from './letters';

const LARGEST_BATCH = 100;
const CLASH = 409;

/** With neither an id nor an error, there was nothing left to do. */
export interface Receipt {
  id?: number;
  image?: ImageDetail;
  error?: ApiError;
}

/** Takes letters to the server: those that wait together, in one request. */
export class Courier {
  /** For letters that went along with an earlier one. */
  readonly #receipts = new Map<Letter, Receipt>();
  #recognised = false;

  constructor(private readonly project: string) {}

  /** `waiting` are all the letters that are not yet saved, from this one on. */
  async deliver(letter: Letter, waiting: Letter[]): Promise<Receipt> {
    const receipt = this.#receipts.get(letter) ?? (await this.#send(letter, waiting));
    this.#receipts.delete(letter);
    if (receipt.error?.status !== CLASH) return receipt;
    const image =
      receipt.image ?? (await loadImage(this.project, letter.image.id, letter.session)).data;
    return image && isMoot(letter, image) ? { image } : { ...receipt, image };
  }

  async #send(letter: Letter, waiting: Letter[]): Promise<Receipt> {
    if (isOrphan(letter)) return {}; // What it takes back was never saved.
    const doubt = letter.inherited && !this.#recognised && (await this.#recognise(letter));
    if (doubt) return { error: doubt };
    const apart = waiting.findIndex((one) => one.session !== undefined || isOrphan(one));
    const batch = waiting.slice(0, Math.min(apart < 0 ? Infinity : apart, LARGEST_BATCH));
    if (batch.length < 2) return this.#sendAlone(letter);
    const { data, error } = await attempt(
      api.POST('/api/projects/{project}/decisions/batch', {
        params: { path: { project: this.project } },
        body: { decisions: batch.map(bodyOf) },
      }),
    );
    // Which of them a refusal of the whole is about shows when they go one by one.
    if (error) return error.final ? this.#sendAlone(letter) : { error };
    data.outcomes.forEach(({ id, status, detail }, index) => {
      const sent = batch[index] ?? letter;
      this.#receipts.set(sent, {
        id: id ?? undefined,
        image: data.images.find((image) => image.id === sent.image.id),
        error: detail ? new ApiError(detail, status) : undefined,
      });
    });
    return this.#receipts.get(letter) ?? {};
  }

  async #sendAlone(letter: Letter): Promise<Receipt> {
    const { data, error } = await sendDecision(this.project, bodyOf(letter), letter.session);
    return { ...data, error };
  }

  /** Another home may since be served at this address, with other images under the same ids. */
  async #recognise({ image, session }: Letter): Promise<ApiError | undefined> {
    const { data, error } = await loadImage(this.project, image.id, session);
    this.#recognised = data?.name === image.name;
    if (error || this.#recognised) return error;
    return new ApiError('It was made on another project of this name.', 404);
  }
}

function isOrphan({ undoes }: Letter): boolean {
  return !!undoes && undoes.id === undefined;
}
