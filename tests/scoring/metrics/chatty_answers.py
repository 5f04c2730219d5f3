"""Answers as chat models word them, to SciVQA's validation items. They are model-labelled."""

#: By the start of an item's id: texts that are right, then texts that are wrong.
CHATTY_ANSWERS = {
    "5bdf4d": (
        ['The box containing "Speech Recognition" is a **rectangle**.'],
        [
            'Unlike the other components, which are rectangles, "Speech Recognition" sits in an **oval**.',
            "It is an ellipse rather than a rectangle.",
            "It looks like a rectangle at first glance, but on closer inspection it is a parallelogram.",
        ],
    ),
    "ce93a6": (
        ["Directly below **UI**, on the right, is the **Gesture Recognizer**."],
        [
            "Below UI there are two components:\n- Left: Gesture Recognizer\n- "
            "Right: Speech Recognizer\n\nSo the answer is **Speech Recognizer**.",
            "The component is the **Speech Recognizer**, which sits next to the Gesture Recognizer.",
            "It is the Dialogue Manager, located to the left of the Gesture Recognizer.",
        ],
    ),
    "8ead67": (
        [
            "According to the legend, the orange line represents **Romanian** (ro).",
            "The orange line represents Romanian, while the blue line represents German.",
            "Sure! Let me check the legend.\n\n- Blue: German\n- Orange: Romanian\n- "
            "Green: Turkish\n\n**Answer: Romanian**",
            "The orange line is the top one, which represents Romanian.",
            "The orange line shows Romanian, and the green one shows Turkish.",
        ],
        [
            "The orange line represents German, while the blue line represents Romanian.",
            "The legend lists English, German, Romanian and Turkish.",
            "It could be Romanian, but it might also be Russian.",
            "Romanian. Wait, no, looking again at the legend, it is Turkish.",
            "Let me check the legend.\n\n- Blue: Romanian\n- Orange: German\n- Green: "
            "Turkish\n\nThe orange line represents **German**.",
            "I don't think it's Romanian.",
            "Romanian is not represented by the orange line.",
            "The orange line shows Turkish, and the green one shows Romanian.",
            "Orange: Turkish; blue: Romanian",
            "Turkish, just above Romanian.",
        ],
    ),
    "96c1e8": (
        [
            "At 1 − Specificity = 0.2, the **ResNet** initialization has the highest sensitivity.",
            "ResNet has the highest sensitivity, followed by DenseNet.",
            "The best is ResNet, with DenseNet close behind.",
            "Although DenseNet starts higher, ResNet has the highest sensitivity at 0.2.",
            "ResNet is highest, but only slightly.",
        ],
        [
            "DenseNet has the highest sensitivity, followed by ResNet.",
            "**Random** initialization outperforms ResNet at that point.",
            "ResNet/DenseNet",
            "The best is DenseNet, with ResNet close behind.",
            "Although ResNet starts higher, DenseNet has the highest sensitivity at 0.2.",
        ],
    ),
    "75d425": (
        ["The box labeled 'CARNN' is **yellow**. 🟨", '```json\n{"answer": "yellow"}\n```'],
        [
            "The CARNN box is blue with a yellow arrow pointing to it.",
            "The box is either yellow or orange; it is hard to tell.",
            '{"reasoning": "The encoder is yellow, CARNN is green.", "answer": "green"}',
        ],
    ),
    "e20940": (
        [
            "At x = 10, **OnlineLDA** has the second highest topic coherence, just behind NTM.",
            "The second highest is Online LDA.",
        ],
        [
            "Ranking at x=10:\n1. OnlineLDA\n2. NVDM\n3. ProdLDA\n\nTherefore, NVDM has "
            "the second highest score.",
            "OnlineLDA is the highest, so the second highest is ProdLDA.",
        ],
    ),
    "480cbf": (
        [
            "The final state is $q_1$, drawn with a double circle.",
            "The final state in Automaton A is **q₁**.",
        ],
        ["The final state is \\( q_2 \\), reached from q1."],
    ),
    "8575fa": (["The final output is $F_m$."], []),
    "7bbb95": (
        ["The girl wants to study in **New York**.\n\nLet me know if you need anything else!"],
        ["She lives in New York but wants to study in Boston."],
    ),
    "cd03ae": (
        ["The y-axis represents the **classification accuracy** (in %)."],
        ["The x-axis shows classification accuracy, and the y-axis shows the loss."],
    ),
    "78e4b4": (
        [
            '<think>Could be Flu or Cold. The arrow ends at Cold.</think>\nThe classifier outputs "Cold".',
            "The output is a label (Cold).",
        ],
        [
            '<think>It says Cold.</think>\nThe classifier outputs "Flu".',
            "The output is Flu (Cold is the input).",
        ],
    ),
    "667179": (["The model is called **DiCoh**."], []),
    "5d3b8d": (
        [
            "The root node of graph (b) is **TP** (Tense Phrase).",
            "TP is the root, which branches into NP and T'.",
        ],
        ["The root is CP, which dominates TP.", "The root is the parent of TP, namely **CP**."],
    ),
    "7c8941": (["SEM: `love(s, b)`"], ["The representation is love(b,s)."]),
    "79b087": (["The right child of 't' is $\\langle e, t \\rangle$."], []),
    "399eb7": (
        ["The first step is the **OOV query**. It is then passed to the search module."],
        [
            "The first step is tokenization. After that comes the OOV query.",
            "The first step is indexing, and then the OOV query is issued.",
        ],
    ),
    "ef6021": (
        ["The third graph shows PSD (the first two show DM and PAS)."],
        ["The third graph shows PAS (the second shows PSD)."],
    ),
    "1add18": (
        [
            'The two triangles are labeled **"Bill"** and **"Sue"**.',
            "The labels are:\n\n1. **Sue**\n2. **Bill**",
        ],
        ["Sue, Bill and Mary", 'One triangle is labeled "Sue" and the other "John".'],
    ),
    "6cbb6a": (
        [
            "The experiment uses two models:\n\n- **SLM** (syllable language "
            "model)\n- **CLM** (character language model)"
        ],
        ["CLM or SLM", "The two models are CLM and WLM; SLM is not used."],
    ),
    "7fd679": (
        ['The terminal nodes contain the words "un", "numéro", "de", and "code".'],
        ["un, numero, de"],
    ),
    "ff08e3": (["**Mining-and-metals** and **heavy-equipment** tie for the lowest interaction."], []),
    "89b899": (
        [
            "At a window size of 7, the dashed orange line is at approximately **15**.",
            "The y-axis runs from 0 to 25. At window size 7, the dashed orange line sits at roughly 15.",
            "≈15",
            "It reaches 15 at a window size of 7 and 18 at a window size of 9.",
        ],
        [
            "The dashed orange line is at about 12, while the solid one is at 15.",
            "Somewhere between 10 and 15.",
            "It is slightly below 15, at about 14.",
            "Well above 15.",
            "15 (or possibly 16)",
            "It stays significantly below 15.",
            "It never reaches 15.",
            "It exceeds 15.",
            "It reaches 15 at a window size of 5 and 18 at a window size of 7.",
            "Although the solid line reaches 15, the dashed one only gets to 11.",
        ],
    ),
    "6b7cb6": (
        [
            "The green method achieves a BLEU score of **~37** at 480K.",
            "The BLEU score rises from 35 at 240K to 37 at 480K.",
            "Step 1: Find the green line.\nStep 2: Locate 480K on the x-axis.\nStep "
            "3: Read the value, 37.\n\n$$\\boxed{37}$$",
            "The green method scores 37. For comparison, the blue method scores 35.",
            "Blue: 35, green: 37",
        ],
        [
            "The BLEU score rises from 37 at 240K to 39 at 480K.",
            "I first read 37, but that is the blue line. The green method scores 35.",
            "The green method scores 35. For comparison, the blue method scores 37.",
            "The score drops from 37 to 34.",
            "Blue: 37, green: 35",
            "- Blue: 37\n- Green: 35\n- Red: 30",
            "The green method gets 35 BLEU. The axis ends at 37.",
            "37? No, 35.",
        ],
    ),
    "2ebdef": (
        ["At the 30th iteration, the red line is at about **−15.3**.", "Around negative 15.3"],
        ["The value is approximately 15.3."],
    ),
    "9babbb": (["The blue line is at roughly \\(-1\\) in the interval [2.5K-5K]."], []),
    "27e227": (
        ["The purple line with stars represents $K = 1024$.", "K = $2^{10}$"],
        ["K = 512 (the 1024 line uses triangles)."],
    ),
    "47338d": (
        ["The model size is approximately 5,000 when the subgraph size is 500.", "About $5 \\times 10^3$."],
        ["About $5 \\times 10^4$."],
    ),
    "11fcb2": (
        [
            "DistilBERT was trained for around **12k steps** per penalty factor.",
            "Roughly twelve thousand steps.",
        ],
        ["12,000–14,000 steps"],
    ),
    "d1da82": (
        ["The CO₂ emission at sequence length 256 is about $4.5 \\times 10^{-3}$ kg."],
        ["About 0.045 kg of CO2."],
    ),
    "a6d692": (
        ["The red segment accounts for **88\\%** of the tweets.", "100% − 12% = 88%"],
        ["The red segment is 12%, and the remaining 88% is blue.", "100% − 88% = 12%"],
    ),
    "da0f38": (
        [
            "GRP makes up 27.7 percent of the training instances.",
            "| Class | Share |\n|---|---|\n| GRP | 27.7% |\n| IND | 62.1% |\n\nGRP accounts for **27.7%**.",
        ],
        ["| Class | Share |\n|---|---|\n| GRP | 21.3% |\n| IND | 27.7% |\n\nGRP accounts for **21.3%**."],
    ),
    "b7440c": (
        [
            "Figure 3 displays **three** methods: BERT, GPT-2 and T5.",
            "There are 3 methods:\n1. BERT\n2. ELMo\n3. GloVe",
        ],
        [
            "Figure 3 displays four methods.",
            "There are 4 methods:\n1. BERT\n2. ELMo\n3. GloVe\n4. LSTM",
            "Two methods are displayed: GPT-3 and BERT.",
            "Figure 3 displays several methods.",
        ],
    ),
    "75b0d8": (
        ["There are 5 approaches: 4 baselines and the proposed one."],
        ["The graph has 6 approaches: 5 baselines and the proposed one."],
    ),
    "be53d8": (
        ["Only one color (black) is used in the tree."],
        ["Two colors are used: one for the nodes and one for the edges."],
    ),
    "b697a0": (
        ["The number of true positives for 'OFF' is **161** (out of 240 OFF tweets)."],
        ["True positives: 79. False negatives: 161."],
    ),
    "66c41d": (["The red horizontal line is at y = 0, marking no effect."], []),
    "a104f3": (
        [
            "The green line peaks at an average accuracy of about **0.45**.",
            "It lies between 0.4 and 0.5.",
            "The green line begins at 0.3 and then climbs to 0.45.",
        ],
        ["The green line starts at 0.45 and peaks at 0.62.", "Between 0.3 and 0.6."],
    ),
    "b819be": (["At 160,000 iterations the blue line is at ~22.5."], ["It is not 22; it is closer to 28."]),
    "a16ac3": (["The training F1 at e50 is about 0.98."], ["Less than 0.975."]),
    "1fb063": (
        ["I can't read the exact value, but it's approximately 77%."],
        ["The accuracy is 77% ± 10%, maybe as low as 60%."],
    ),
    "65d947": (
        [
            "**Yes.** The orange line stays above the green line, so it does not "
            "have a lower loss at any point.",
            "Let's compare the two lines.\n\n- Orange: ~0.6\n- Green: ~0.4\n\nSo yes, "
            "the orange line is higher.",
        ],
        [
            "Yes, at first it seems so. But after checking the axis, the answer is no.",
            "Yes and no: it depends on the iteration.",
            "One might say yes, but it does not.",
            "I can't say yes.",
            "If the axis is logarithmic, yes; otherwise no.",
        ],
    ),
    "d5c22b": (
        ["Yes — it reaches about 35%. No other area gets that high."],
        ["The green area peaks at about 15%, so **no**, it does not exceed 20%."],
    ),
    "5f32a6": (
        ["No. While it is lower for small models, the lines cross later.", "Not consistently — no."],
        [
            "No doubt about it: the perplexity is consistently lower.",
            "There is no point at which it is higher, so it is consistently lower.",
            "No way to tell from this figure.",
        ],
    ),
    "08e563": (["\\boxed{\\text{Yes}}"], []),
    "6e99f9": (
        [
            "**C. orange line**\n\nAt layer 6, the orange line is above both the blue line and the red line.",
            "A: blue line – 0.4\nB: red line – 0.5\nC: orange line – 0.7\n\nThe correct option is **C**.",
            "The orange line is the highest at layer 6, above the blue line.",
            "C. Orange line. It reaches 0.7, whereas A only reaches 0.4.",
        ],
        [
            "The blue line is the highest at layer 6, above the orange line.",
            "Option C is incorrect. The red line is highest.",
            "I would go with C, though B is also possible.",
            "Although the orange line starts highest, the red line is on top at layer 6.",
            "C looks tempting, but the highest is B.",
        ],
    ),
    "c5797c": (
        [
            "The grey line is closest to the green line at x = 4.",
            "A close look shows that the gray line (B) is the closest.",
        ],
        [],
    ),
    "341b8d": (
        ["There are two stars in the bottom left, so the answer is (A)."],
        ["A total of 5 stars can be seen."],
    ),
    "2502fd": (["GloVe + ELMo (FT) reaches the highest value."], ["GloVe + ELMo (FR)"]),
    "18843e": (["In figure A, the red line's maximum is 1, which corresponds to option B."], []),
    "f44055": (
        ["S1 is connected to all of them: s2, s3, s4 and s5."],
        ["A, B, and C, but not D.", "- A: s2 ✅\n- B: s3 ✅\n- C: s4 ✅\n- D: s5 ❌"],
    ),
    "f1284c": (
        ["Only the pretraining case exceeds 0.8."],
        ["The no pretraining case.", "With no pretraining."],
    ),
    "150c40": (
        [
            "- **A**: upper unit structure ✅\n- **B**: lower unit structure ✅\n- "
            "**C**: bottom unit structure ❌",
            "- A: correct\n- B: correct\n- C: incorrect",
        ],
        ["- A: correct\n- B: incorrect\n- C: incorrect"],
    ),
    "3dbb7f": (["The lowest value for RACE-M is **-29.2**, lower than -25.5 and -23.9."], []),
    "bac16a": (
        [
            "I'm sorry, but the figure doesn't show the exact values for the "
            "testing set, so this can't be determined.",
            "The exact values are not labeled, so it is not possible to answer.",
        ],
        ["The caption does not specify them, but the bars show 120, 80 and 45."],
    ),
    "1dd6c6": (
        [
            "The figure shows accuracy over epochs. The algorithm is not "
            "mentioned, so it cannot be determined."
        ],
        [
            "The figure does not specify the algorithm, but it is most likely an SVM.",
            "The algorithm is a random forest. Its hyperparameters cannot be determined from the figure.",
            "I'm unable to view images. Please upload the figure again.",
            "It uses logistic regression, though the caption does not specify the solver.",
        ],
    ),
    "23dc54": (
        ["**Coverage (CGH): 0.87**"],
        ["The coverage cannot be determined from the figure; 0.87 is the precision."],
    ),
    "c270cc": (["I count three sub-posteriors: $q_1$, $q_2$ and $q_3$."], []),
}
