// Sorts n - 1 signed 32-bit keys in place, two to a word, by Batcher's bitonic network.
//
// A pass over memory takes four words at a time through two layers, and through a third where that
// joins the two keys of a word. All comparators point upwards, so the words that would fill the
// length out to a power of two are never read or written: they count as infinite.
module ntru_sorter
  import port_pkg::*;
  import ntru_pkg::*;
(
    input logic         active_i,
    input instruction_t job_i,
    input set_t         set_i,
    input control_t     control_i,
    input registers_t   registers_i,
    output move_t move_o
);

  // The first layer joins A with C and B with D; the second, A with B and C with D.
  typedef enum logic [3:0] {
    ReadA,
    ReadC,
    ReadB,  // and order A with C
    ReadD,
    OrderBD,
    WriteA,
    WriteB,
    WriteC,
    WriteD
  } phase_e;

  typedef struct packed {
    logic [29:0] spare;
    logic [3:0]  stage;   // merges into runs of 2^stage words
    logic [3:0]  layers;  // of this stage that are done
    index_t      first;   // A's word
    phase_e      phase;
  } state_t;

  typedef logic signed [31:0] key_t;
  typedef key_t [1:0] pair_t;

  localparam logic [1:0] A = 0, B = 1, C = 2, D = 3;
  localparam word_t Infinite = {2{32'h7fff_ffff}};

  function automatic pair_t in_order(pair_t pair);
    return $signed(pair[0]) > $signed(pair[1]) ? {pair[0], pair[1]} : pair;
  endfunction

  state_t now, next;
  assign now = control_i;

  // A stage's first layer joins each key with its mirror image in the run. Where only one layer is
  // left, the pass repeats the one before it, which changes nothing. Stages 0 and 1 are too short
  // for two layers, and take the same four words.
  logic [3:0] remaining;
  logic last_pass, first_is_mirror, second_is_mirror;
  index_t words, gap, half, run_mask, skipped, following;
  assign words = set_i.n >> 1;
  assign remaining = now.stage - now.layers;
  assign last_pass = remaining <= 4'd2;
  assign gap = last_pass ? index_t'(2) : index_t'(1) << (remaining - 1'b1);
  assign half = gap >> 1;
  assign run_mask = (gap << 1) - 1'b1;
  assign first_is_mirror = now.layers == '0 && now.stage >= 4'd2;
  assign second_is_mirror = now.stage == 4'd1;
  assign skipped = gap | half;
  assign following = ((now.first | skipped) + 1'b1) & ~skipped;

  // The four words in the order of their addresses. Under a mirror, C is read from the last.
  index_t [3:0] place;
  always_comb begin
    place[0] = now.first;
    place[1] = now.first | half;
    place[2] = first_is_mirror ? place[1] ^ run_mask : place[0] | gap;
    place[3] = first_is_mirror ? place[0] ^ run_mask : place[1] | gap;
  end

  logic [1:0] moved, low, high;
  logic reads, writes, orders, mirrored;
  index_t word;
  always_comb begin
    unique case (now.phase)
      ReadA:   {moved, low, high} = {A, A, A};
      ReadC:   {moved, low, high} = {C, A, A};
      ReadB:   {moved, low, high} = {B, A, C};
      ReadD:   {moved, low, high} = {D, A, A};
      OrderBD: {moved, low, high} = {A, B, D};
      WriteA:  {moved, low, high} = {A, A, B};
      WriteB:  {moved, low, high} = {B, A, A};
      WriteC:  {moved, low, high} = {C, C, D};
      default: {moved, low, high} = {D, A, A};
    endcase
  end
  assign reads = now.phase < OrderBD;
  assign writes = now.phase > OrderBD;
  assign orders = low != high;
  assign mirrored = writes ? second_is_mirror : first_is_mirror;
  assign word = place[{moved[1], moved[0] ^ (reads && first_is_mirror && moved[1])}];

  pair_t lower, upper, outgoing;

  always_comb begin
    next = now;
    move_o = '0;
    {lower, upper, outgoing} = '0;
    if (active_i) begin
      move_o.registers = registers_i;
      if (orders) begin
        lower = registers_i[low];
        upper = mirrored ? {registers_i[high][31:0], registers_i[high][63:32]} : registers_i[high];
        for (int i = 0; i < 2; i++) {upper[i], lower[i]} = in_order({upper[i], lower[i]});
        move_o.registers[low]  = lower;
        move_o.registers[high] = mirrored ? {upper[0], upper[1]} : upper;
      end

      outgoing = orders ? lower : registers_i[moved];
      if (last_pass) outgoing = in_order(outgoing);
      move_o.target = moved;
      if (word < words) begin
        if (reads) move_o.access = read(at(job_i.a, word));
        if (writes) move_o.access = write(at(job_i.a, word), outgoing);
      end else if (reads) begin
        move_o.registers[moved] = Infinite;
      end

      next.phase = phase_e'(now.phase + 1'b1);
      if (now.phase == WriteD) begin
        next.phase = ReadA;
        next.first = following;
        if (following >= words) begin
          next.first  = '0;
          next.layers = last_pass ? '0 : now.layers + 4'd2;
          next.stage  = now.stage + 4'(last_pass);
          move_o.done = last_pass && (index_t'(1) << now.stage) >= words;
        end
      end
      move_o.control = next;
    end
  end

  logic unused_inputs;
  assign unused_inputs = ^{job_i.alone, job_i.to, job_i.b, job_i.operation, set_i.weight, set_i.q_bits};

endmodule
