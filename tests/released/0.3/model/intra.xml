<ostwald>
  <Potential label="ostwald" init_args="IP GAP label=ostwald" />
  <GAP_params label="ostwald" gap_version="1769700636">
    <GAP_data do_core="F">
      <e0 Z="1" value="-58.53924150875" />
      <e0 Z="2" value="-58.53924150875" />
      <e0 Z="3" value="-58.53924150875" />
      <e0 Z="4" value="-58.53924150875" />
      <e0 Z="5" value="-58.53924150875" />
      <e0 Z="6" value="-58.53924150875" />
      <e0 Z="7" value="-58.53924150875" />
      <e0 Z="8" value="-58.53924150875" />
      <e0 Z="9" value="-58.53924150875" />
      <e0 Z="10" value="-58.53924150875" />
      <e0 Z="11" value="-58.53924150875" />
      <e0 Z="12" value="-58.53924150875" />
      <e0 Z="13" value="-58.53924150875" />
      <e0 Z="14" value="-58.53924150875" />
      <e0 Z="15" value="-58.53924150875" />
      <e0 Z="16" value="-58.53924150875" />
      <e0 Z="17" value="-58.53924150875" />
      <e0 Z="18" value="-58.53924150875" />
      <e0 Z="19" value="-58.53924150875" />
      <e0 Z="20" value="-58.53924150875" />
      <e0 Z="21" value="-58.53924150875" />
      <e0 Z="22" value="-58.53924150875" />
      <e0 Z="23" value="-58.53924150875" />
      <e0 Z="24" value="-58.53924150875" />
      <e0 Z="25" value="-58.53924150875" />
      <e0 Z="26" value="-58.53924150875" />
      <e0 Z="27" value="-58.53924150875" />
      <e0 Z="28" value="-58.53924150875" />
      <e0 Z="29" value="-58.53924150875" />
      <e0 Z="30" value="-58.53924150875" />
      <e0 Z="31" value="-58.53924150875" />
      <e0 Z="32" value="-58.53924150875" />
      <e0 Z="33" value="-58.53924150875" />
      <e0 Z="34" value="-58.53924150875" />
      <e0 Z="35" value="-58.53924150875" />
      <e0 Z="36" value="-58.53924150875" />
      <e0 Z="37" value="-58.53924150875" />
      <e0 Z="38" value="-58.53924150875" />
      <e0 Z="39" value="-58.53924150875" />
      <e0 Z="40" value="-58.53924150875" />
      <e0 Z="41" value="-58.53924150875" />
      <e0 Z="42" value="-58.53924150875" />
      <e0 Z="43" value="-58.53924150875" />
      <e0 Z="44" value="-58.53924150875" />
      <e0 Z="45" value="-58.53924150875" />
      <e0 Z="46" value="-58.53924150875" />
      <e0 Z="47" value="-58.53924150875" />
      <e0 Z="48" value="-58.53924150875" />
      <e0 Z="49" value="-58.53924150875" />
      <e0 Z="50" value="-58.53924150875" />
      <e0 Z="51" value="-58.53924150875" />
      <e0 Z="52" value="-58.53924150875" />
      <e0 Z="53" value="-58.53924150875" />
      <e0 Z="54" value="-58.53924150875" />
      <e0 Z="55" value="-58.53924150875" />
      <e0 Z="56" value="-58.53924150875" />
      <e0 Z="57" value="-58.53924150875" />
      <e0 Z="58" value="-58.53924150875" />
      <e0 Z="59" value="-58.53924150875" />
      <e0 Z="60" value="-58.53924150875" />
      <e0 Z="61" value="-58.53924150875" />
      <e0 Z="62" value="-58.53924150875" />
      <e0 Z="63" value="-58.53924150875" />
      <e0 Z="64" value="-58.53924150875" />
      <e0 Z="65" value="-58.53924150875" />
      <e0 Z="66" value="-58.53924150875" />
      <e0 Z="67" value="-58.53924150875" />
      <e0 Z="68" value="-58.53924150875" />
      <e0 Z="69" value="-58.53924150875" />
      <e0 Z="70" value="-58.53924150875" />
      <e0 Z="71" value="-58.53924150875" />
      <e0 Z="72" value="-58.53924150875" />
      <e0 Z="73" value="-58.53924150875" />
      <e0 Z="74" value="-58.53924150875" />
      <e0 Z="75" value="-58.53924150875" />
      <e0 Z="76" value="-58.53924150875" />
      <e0 Z="77" value="-58.53924150875" />
      <e0 Z="78" value="-58.53924150875" />
      <e0 Z="79" value="-58.53924150875" />
      <e0 Z="80" value="-58.53924150875" />
      <e0 Z="81" value="-58.53924150875" />
      <e0 Z="82" value="-58.53924150875" />
      <e0 Z="83" value="-58.53924150875" />
      <e0 Z="84" value="-58.53924150875" />
      <e0 Z="85" value="-58.53924150875" />
      <e0 Z="86" value="-58.53924150875" />
      <e0 Z="87" value="-58.53924150875" />
      <e0 Z="88" value="-58.53924150875" />
      <e0 Z="89" value="-58.53924150875" />
      <e0 Z="90" value="-58.53924150875" />
      <e0 Z="91" value="-58.53924150875" />
      <e0 Z="92" value="-58.53924150875" />
      <e0 Z="93" value="-58.53924150875" />
      <e0 Z="94" value="-58.53924150875" />
      <e0 Z="95" value="-58.53924150875" />
      <e0 Z="96" value="-58.53924150875" />
      <e0 Z="97" value="-58.53924150875" />
      <e0 Z="98" value="-58.53924150875" />
      <e0 Z="99" value="-58.53924150875" />
      <e0 Z="100" value="-58.53924150875" />
      <e0 Z="101" value="-58.53924150875" />
      <e0 Z="102" value="-58.53924150875" />
      <e0 Z="103" value="-58.53924150875" />
      <e0 Z="104" value="-58.53924150875" />
      <e0 Z="105" value="-58.53924150875" />
      <e0 Z="106" value="-58.53924150875" />
      <e0 Z="107" value="-58.53924150875" />
      <e0 Z="108" value="-58.53924150875" />
      <e0 Z="109" value="-58.53924150875" />
      <e0 Z="110" value="-58.53924150875" />
      <e0 Z="111" value="-58.53924150875" />
      <e0 Z="112" value="-58.53924150875" />
      <e0 Z="113" value="-58.53924150875" />
      <e0 Z="114" value="-58.53924150875" />
      <e0 Z="115" value="-58.53924150875" />
      <e0 Z="116" value="-58.53924150875" />
      <e0 Z="117" value="-58.53924150875" />
      <e0 Z="118" value="-58.53924150875" />
    </GAP_data>
    <gpSparse label="ostwald" n_coordinate="5" fitted="T">
      <gpCoordinates label="ostwald1" dimensions="21" signal_variance="0.5" signal_mean="0.0" sparsified="T" n_permutations="1" n_sparseX="3" covariance_type="2" zeta="4.0">
        <descriptor>soap cutoff=4.0 cutoff_transition_width=1.0 n_max=2 l_max=1 atom_sigma=0.3 Z=1 n_species=2 species_Z={1 8}</descriptor>
        <permutation i="1">1</permutation>
        <sparseX i="1" alpha="-8.878103160049953" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="21">0.9970774905337547 1.353410874367735e-23 0.07580665410146499 3.6343388976338686e-13 0.0028817463339699235 0.00487967825329653 0.007578659535252321 7.96389926100009e-26 0.00040743263801501083 1.5121905531142486e-15 2.8802214921392054e-05 2.5523149876516876e-28 0.0003305877893481149 1.5121905531142488e-15 1.7772569737844646e-05 2.871357602583255e-05 1.7767867043620142e-06 6.8537779726129685e-18 5.48043093458912e-08 9.2022874772785e-08 0.0</sparseX_slice>
        </sparseX>
        <sparseX i="2" alpha="1.9468079429095044" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="21">0.9999701822078109 4.9453347825741546e-26 0.004599820918440334 1.3279797659766356e-15 1.0579491697945558e-05 1.78302413929336e-05 0.006202683694602691 5.892583868151494e-28 2.017523076557471e-05 1.1188877918745948e-17 1.923721611895757e-05 4.2971427733981416e-30 4.302007081987526e-05 1.1188877918745948e-17 1.3992973027104285e-07 2.1245516717587787e-07 1.886899233104586e-07 1.1539195839063273e-19 9.253908397852955e-10 1.549320649019987e-09 0.0</sparseX_slice>
        </sparseX>
        <sparseX i="3" alpha="5.780581629982642" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="21">0.9898689173059886 4.662894866592004e-23 0.14001230807023402 1.2521356603662158e-12 0.009902041607946707 0.016811913594640376 0.012763634792101615 1.477245964397854e-24 0.0012765795968774417 2.805004582275514e-14 8.228886181693685e-05 2.4669529623463447e-26 0.003233148575703959 2.805004582275514e-14 0.0003233696022054104 0.0005326161584603654 2.9478633430902604e-05 6.624553769657639e-16 5.280118170103742e-06 8.894517511462003e-06 0.0</sparseX_slice>
        </sparseX>
      </gpCoordinates>
      <gpCoordinates label="ostwald2" dimensions="21" signal_variance="0.5" signal_mean="0.0" sparsified="T" n_permutations="1" n_sparseX="3" covariance_type="2" zeta="4.0">
        <descriptor>soap cutoff=4.0 cutoff_transition_width=1.0 n_max=2 l_max=1 atom_sigma=0.3 Z=8 n_species=2 species_Z={1 8}</descriptor>
        <permutation i="1">1</permutation>
        <sparseX i="1" alpha="69.60971067334705" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="21">2.8885378311810632e-05 2.5582265392847145e-28 1.7814100155821473e-06 6.869652369998253e-18 5.4931280618174214e-08 9.223601381646526e-08 0.007600597655450151 3.790500380343324e-31 0.00033145042129978413 7.197427640503997e-21 0.9999710596903235 3.677132133351678e-34 2.1467314975129286e-09 7.197427640504e-21 9.361567228308119e-11 1.36665240581242e-10 3.994223974516355e-07 9.874269962713707e-24 7.977143440302109e-14 1.325777858405084e-13 0.0</sparseX_slice>
        </sparseX>
        <sparseX i="2" alpha="3.0750202971396305" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="21">0.00019346865267841416 2.9352724225551005e-26 4.930153753477391e-05 7.882140555008919e-16 6.281745310267294e-06 1.0583027873582318e-05 0.019668757318508954 3.345275836037032e-30 0.0035441474373364957 6.352032278446112e-20 0.9998002495459631 2.2123829981513607e-34 4.3103725864617035e-09 6.352032278446112e-20 7.76693499690392e-10 1.2061281653300009e-09 3.0986043681697904e-07 5.940952403239397e-24 4.801633643720903e-14 7.976673904800379e-14 0.0</sparseX_slice>
        </sparseX>
        <sparseX i="3" alpha="-73.61525915233892" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="21">8.312277021724547e-05 4.898305287326437e-26 4.1738224299218195e-05 1.3153508498690485e-15 1.047895398035242e-05 1.7660678099502107e-05 0.012893020574685683 1.2760357319729795e-29 0.004577766514481347 2.4229452383648674e-19 0.9999063981194204 1.9955144618626123e-33 8.477383318759318e-09 2.422945238364867e-19 3.0099604093732893e-09 4.6007047302961396e-09 9.29782762410572e-07 5.358591368586616e-23 4.322884556503189e-13 7.19476155253941e-13 0.0</sparseX_slice>
        </sparseX>
      </gpCoordinates>
      <gpCoordinates label="ostwald3" dimensions="1" signal_variance="0.2" signal_mean="0.0" sparsified="T" n_permutations="1" n_sparseX="14" covariance_type="1">
        <theta>0.3</theta>
        <descriptor>distance_2b cutoff=3.0 cutoff_transition_width=1.5 Z1=1 Z2=1</descriptor>
        <permutation i="1">1</permutation>
        <sparseX i="1" alpha="0.7854993171336044" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">0.8</sparseX_slice>
        </sparseX>
        <sparseX i="2" alpha="-3.1097377056572437" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">0.98</sparseX_slice>
        </sparseX>
        <sparseX i="3" alpha="7.2484620577004275" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.16</sparseX_slice>
        </sparseX>
        <sparseX i="4" alpha="-13.11417082752774" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.3399999999999999</sparseX_slice>
        </sparseX>
        <sparseX i="5" alpha="20.45797243142566" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.5199999999999998</sparseX_slice>
        </sparseX>
        <sparseX i="6" alpha="-28.79728404021217" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.6999999999999997</sparseX_slice>
        </sparseX>
        <sparseX i="7" alpha="35.884698865708444" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.8799999999999997</sparseX_slice>
        </sparseX>
        <sparseX i="8" alpha="-13.520819275381797" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.0599999999999996</sparseX_slice>
        </sparseX>
        <sparseX i="9" alpha="-32.84394867233865" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.2399999999999993</sparseX_slice>
        </sparseX>
        <sparseX i="10" alpha="74.50328153047559" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.4199999999999995</sparseX_slice>
        </sparseX>
        <sparseX i="11" alpha="-77.61903461579276" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.5999999999999996</sparseX_slice>
        </sparseX>
        <sparseX i="12" alpha="54.72075838347341" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.7799999999999994</sparseX_slice>
        </sparseX>
        <sparseX i="13" alpha="-27.687271247620565" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.959999999999999</sparseX_slice>
        </sparseX>
        <sparseX i="14" alpha="4.625489839688145" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">3.139999999999999</sparseX_slice>
        </sparseX>
      </gpCoordinates>
      <gpCoordinates label="ostwald4" dimensions="1" signal_variance="0.2" signal_mean="0.0" sparsified="T" n_permutations="1" n_sparseX="14" covariance_type="1">
        <theta>0.3</theta>
        <descriptor>distance_2b cutoff=3.0 cutoff_transition_width=1.5 Z1=1 Z2=8</descriptor>
        <permutation i="1">1</permutation>
        <sparseX i="1" alpha="28.462900658647353" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">0.8</sparseX_slice>
        </sparseX>
        <sparseX i="2" alpha="-65.26504196810755" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">0.98</sparseX_slice>
        </sparseX>
        <sparseX i="3" alpha="122.9937975303694" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.16</sparseX_slice>
        </sparseX>
        <sparseX i="4" alpha="-154.68926236436025" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.3399999999999999</sparseX_slice>
        </sparseX>
        <sparseX i="5" alpha="181.50849337335177" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.5199999999999998</sparseX_slice>
        </sparseX>
        <sparseX i="6" alpha="-202.080826890037" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.6999999999999997</sparseX_slice>
        </sparseX>
        <sparseX i="7" alpha="175.96766774512676" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.8799999999999997</sparseX_slice>
        </sparseX>
        <sparseX i="8" alpha="-105.09269822052752" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.0599999999999996</sparseX_slice>
        </sparseX>
        <sparseX i="9" alpha="8.764185972105281" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.2399999999999993</sparseX_slice>
        </sparseX>
        <sparseX i="10" alpha="52.59393699645216" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.4199999999999995</sparseX_slice>
        </sparseX>
        <sparseX i="11" alpha="-60.232336880785084" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.5999999999999996</sparseX_slice>
        </sparseX>
        <sparseX i="12" alpha="37.39751163655606" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.7799999999999994</sparseX_slice>
        </sparseX>
        <sparseX i="13" alpha="-16.72389464853253" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.959999999999999</sparseX_slice>
        </sparseX>
        <sparseX i="14" alpha="4.304124270868514" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">3.139999999999999</sparseX_slice>
        </sparseX>
      </gpCoordinates>
      <gpCoordinates label="ostwald5" dimensions="1" signal_variance="0.2" signal_mean="0.0" sparsified="T" n_permutations="1" n_sparseX="14" covariance_type="1">
        <theta>0.3</theta>
        <descriptor>distance_2b cutoff=3.0 cutoff_transition_width=1.5 Z1=8 Z2=8</descriptor>
        <permutation i="1">1</permutation>
        <sparseX i="1" alpha="-0.7585715172466747" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">0.8</sparseX_slice>
        </sparseX>
        <sparseX i="2" alpha="3.1758858243662043" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">0.98</sparseX_slice>
        </sparseX>
        <sparseX i="3" alpha="-7.3077739966945074" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.16</sparseX_slice>
        </sparseX>
        <sparseX i="4" alpha="-1.9710555486376045" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.3399999999999999</sparseX_slice>
        </sparseX>
        <sparseX i="5" alpha="8.761714775623993" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.5199999999999998</sparseX_slice>
        </sparseX>
        <sparseX i="6" alpha="-19.08105188998555" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.6999999999999997</sparseX_slice>
        </sparseX>
        <sparseX i="7" alpha="23.38651066695943" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.8799999999999997</sparseX_slice>
        </sparseX>
        <sparseX i="8" alpha="-16.885117091271674" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.0599999999999996</sparseX_slice>
        </sparseX>
        <sparseX i="9" alpha="11.8228372968392" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.2399999999999993</sparseX_slice>
        </sparseX>
        <sparseX i="10" alpha="-7.951254426831063" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.4199999999999995</sparseX_slice>
        </sparseX>
        <sparseX i="11" alpha="4.949428420844926" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.5999999999999996</sparseX_slice>
        </sparseX>
        <sparseX i="12" alpha="-2.6876991464885487" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.7799999999999994</sparseX_slice>
        </sparseX>
        <sparseX i="13" alpha="1.1401518148747805" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.959999999999999</sparseX_slice>
        </sparseX>
        <sparseX i="14" alpha="-0.2858648605824663" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">3.139999999999999</sparseX_slice>
        </sparseX>
      </gpCoordinates>
    </gpSparse>
  </GAP_params>
</ostwald>
