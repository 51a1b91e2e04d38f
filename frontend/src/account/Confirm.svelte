<!-- @component Asks before a step that its author cannot take back. -->
<script lang="ts" module>
  export interface Question {
    title: string;
    consequence: string;
    action: string;
    /** Resolves to the reason if it did not work. */
    send: () => Promise<string | undefined>;
  }
</script>

<script lang="ts">
  import Form from './Form.svelte';
  import Sheet from './Sheet.svelte';

  const { question, onclose }: { question: Question; onclose: () => void } = $props();

  async function send() {
    const refusal = await question.send();
    if (!refusal) onclose();
    return refusal;
  }
</script>

<Sheet title={question.title} {onclose}>
  <p class="quiet">{question.consequence}</p>
  <Form action={question.action} {send} />
</Sheet>
