"""One table of cue words for each language.

A table maps meanings to phrases, both separated by commas. Brackets hold alternatives: `defin(e|ed)`, `(the |)mean`.
The longest phrase wins, so the meaning `noun` hides the cue inside a phrase such as "square root".

A meaning is a `Cue`, a `Trait` (with its name after a colon), `turn:` and a `Turn`, or one of these:

- `label:` and a `Turn` or `quiz`: the same, but only at the start of a sentence or in a heading;
- `is`, `are`, `with`, `of`, `and`, `or`, `not`, `a`, `the`, `it`, `'s`, `where`, `stop`: the little words that tie
  a trait to its symbol (`are` also serves where number is not marked, and `stop` ends a description);
- `independent of`, `uncorrelated with`, `sized`, `dimensional`, `parameter`: words that take a formula;
- `then`: carries a sentence on after a display, in a script that has no capitals;
- `aside`: its role is for inline formulas only, as in "for any $c > 0$";
- `end of condition`: closes an "if" that has no "then";
- `own`: the phrase describes the last formula in it, for which `$` stands;
- `given`: independence is conditional in this sentence;
- `doubt`: the rest of the sentence may not hold, as after "whether or not";
- `was wrong`, `absurd`, `correct`, `answer`: words that end, or point back to, maths that is false on purpose;
- `hint:` and a `Trait`: loose talk that suggests the trait without naming a symbol;
- `around`: the formula inside the phrase is its value; `time`: with no value, the variable is t;
- `opposite`: the phrase denies its trait, as "correlated" does;
- `retraction`: ends the last property that was stated; `arbitrary`: ends those of the symbol after it;
- `notation:` and a key of `NOTATIONS`: some notation has another meaning, to the end of the document if the sentence
  also has a `throughout`;
- `other average`, `population`, `estimate`, `other norm`, `usual norm`, `norm`, `other parameter`: what a bar, a norm
  or the last parameter of a law is called;
- `dependent draws`: the sample in this sentence is not independent;
- `held`: a symbol is treated as a constant, though a formula may define it;
- `scale`: a word after a formula that multiplies its last number; `rough`: one before it that rounds it;
- `frame`: opens a case, as in "for the controls"; `regime`: does so anywhere in a sentence; `same`, `further`: the
  sentence adds to what was said, and opens no new case;
- `purpose`: a frame that may also name a part of the problem; `task`: a verb for working something out; `whereas`,
  `departure`, `removing`, `apart`: words that turn away from what was supposed; `back reference`: points to it;
- `supposing`: a verb that assumes, which counts only after a `speaker`, and if `past`, only after "is"; `assuming`:
  such a verb that cannot be a definition; `assumption noun`, `that`, `called`, `auxiliary`, `article`: little words;
- `now`, `instead`, `temporary`, `alternative`: the words of "assume for now", "now suppose" and "Model 2";
- `contrast`, `scene`, `digression`: what a title says of its section;
- `but`, `violated`: take a formula back; `proviso`: limits a trait; `reported`, `wrong`: another's formula, a column;
- `per`, `real`, `argument`, `base`, `logarithm`: the words of "per 1000", "every real", "second argument", "log base";
- `some`, `chance`: a value holds for some members only, or with a probability;
- `capitals`, `bold`: the words of "capital letters denote matrices".
"""
