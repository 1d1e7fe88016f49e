<ostwald>
  <Potential label="ostwald" init_args="IP GAP label=ostwald" />
  <GAP_params label="ostwald" gap_version="1769700636">
    <GAP_data do_core="F">
      <e0 Z="1" value="-1226.8012582331248" />
      <e0 Z="2" value="-1226.8012582331248" />
      <e0 Z="3" value="-1226.8012582331248" />
      <e0 Z="4" value="-1226.8012582331248" />
      <e0 Z="5" value="-1226.8012582331248" />
      <e0 Z="6" value="-1226.8012582331248" />
      <e0 Z="7" value="-1226.8012582331248" />
      <e0 Z="8" value="-1226.8012582331248" />
      <e0 Z="9" value="-1226.8012582331248" />
      <e0 Z="10" value="-1226.8012582331248" />
      <e0 Z="11" value="-1226.8012582331248" />
      <e0 Z="12" value="-1226.8012582331248" />
      <e0 Z="13" value="-1226.8012582331248" />
      <e0 Z="14" value="-1226.8012582331248" />
      <e0 Z="15" value="-1226.8012582331248" />
      <e0 Z="16" value="-1226.8012582331248" />
      <e0 Z="17" value="-1226.8012582331248" />
      <e0 Z="18" value="-1226.8012582331248" />
      <e0 Z="19" value="-1226.8012582331248" />
      <e0 Z="20" value="-1226.8012582331248" />
      <e0 Z="21" value="-1226.8012582331248" />
      <e0 Z="22" value="-1226.8012582331248" />
      <e0 Z="23" value="-1226.8012582331248" />
      <e0 Z="24" value="-1226.8012582331248" />
      <e0 Z="25" value="-1226.8012582331248" />
      <e0 Z="26" value="-1226.8012582331248" />
      <e0 Z="27" value="-1226.8012582331248" />
      <e0 Z="28" value="-1226.8012582331248" />
      <e0 Z="29" value="-1226.8012582331248" />
      <e0 Z="30" value="-1226.8012582331248" />
      <e0 Z="31" value="-1226.8012582331248" />
      <e0 Z="32" value="-1226.8012582331248" />
      <e0 Z="33" value="-1226.8012582331248" />
      <e0 Z="34" value="-1226.8012582331248" />
      <e0 Z="35" value="-1226.8012582331248" />
      <e0 Z="36" value="-1226.8012582331248" />
      <e0 Z="37" value="-1226.8012582331248" />
      <e0 Z="38" value="-1226.8012582331248" />
      <e0 Z="39" value="-1226.8012582331248" />
      <e0 Z="40" value="-1226.8012582331248" />
      <e0 Z="41" value="-1226.8012582331248" />
      <e0 Z="42" value="-1226.8012582331248" />
      <e0 Z="43" value="-1226.8012582331248" />
      <e0 Z="44" value="-1226.8012582331248" />
      <e0 Z="45" value="-1226.8012582331248" />
      <e0 Z="46" value="-1226.8012582331248" />
      <e0 Z="47" value="-1226.8012582331248" />
      <e0 Z="48" value="-1226.8012582331248" />
      <e0 Z="49" value="-1226.8012582331248" />
      <e0 Z="50" value="-1226.8012582331248" />
      <e0 Z="51" value="-1226.8012582331248" />
      <e0 Z="52" value="-1226.8012582331248" />
      <e0 Z="53" value="-1226.8012582331248" />
      <e0 Z="54" value="-1226.8012582331248" />
      <e0 Z="55" value="-1226.8012582331248" />
      <e0 Z="56" value="-1226.8012582331248" />
      <e0 Z="57" value="-1226.8012582331248" />
      <e0 Z="58" value="-1226.8012582331248" />
      <e0 Z="59" value="-1226.8012582331248" />
      <e0 Z="60" value="-1226.8012582331248" />
      <e0 Z="61" value="-1226.8012582331248" />
      <e0 Z="62" value="-1226.8012582331248" />
      <e0 Z="63" value="-1226.8012582331248" />
      <e0 Z="64" value="-1226.8012582331248" />
      <e0 Z="65" value="-1226.8012582331248" />
      <e0 Z="66" value="-1226.8012582331248" />
      <e0 Z="67" value="-1226.8012582331248" />
      <e0 Z="68" value="-1226.8012582331248" />
      <e0 Z="69" value="-1226.8012582331248" />
      <e0 Z="70" value="-1226.8012582331248" />
      <e0 Z="71" value="-1226.8012582331248" />
      <e0 Z="72" value="-1226.8012582331248" />
      <e0 Z="73" value="-1226.8012582331248" />
      <e0 Z="74" value="-1226.8012582331248" />
      <e0 Z="75" value="-1226.8012582331248" />
      <e0 Z="76" value="-1226.8012582331248" />
      <e0 Z="77" value="-1226.8012582331248" />
      <e0 Z="78" value="-1226.8012582331248" />
      <e0 Z="79" value="-1226.8012582331248" />
      <e0 Z="80" value="-1226.8012582331248" />
      <e0 Z="81" value="-1226.8012582331248" />
      <e0 Z="82" value="-1226.8012582331248" />
      <e0 Z="83" value="-1226.8012582331248" />
      <e0 Z="84" value="-1226.8012582331248" />
      <e0 Z="85" value="-1226.8012582331248" />
      <e0 Z="86" value="-1226.8012582331248" />
      <e0 Z="87" value="-1226.8012582331248" />
      <e0 Z="88" value="-1226.8012582331248" />
      <e0 Z="89" value="-1226.8012582331248" />
      <e0 Z="90" value="-1226.8012582331248" />
      <e0 Z="91" value="-1226.8012582331248" />
      <e0 Z="92" value="-1226.8012582331248" />
      <e0 Z="93" value="-1226.8012582331248" />
      <e0 Z="94" value="-1226.8012582331248" />
      <e0 Z="95" value="-1226.8012582331248" />
      <e0 Z="96" value="-1226.8012582331248" />
      <e0 Z="97" value="-1226.8012582331248" />
      <e0 Z="98" value="-1226.8012582331248" />
      <e0 Z="99" value="-1226.8012582331248" />
      <e0 Z="100" value="-1226.8012582331248" />
      <e0 Z="101" value="-1226.8012582331248" />
      <e0 Z="102" value="-1226.8012582331248" />
      <e0 Z="103" value="-1226.8012582331248" />
      <e0 Z="104" value="-1226.8012582331248" />
      <e0 Z="105" value="-1226.8012582331248" />
      <e0 Z="106" value="-1226.8012582331248" />
      <e0 Z="107" value="-1226.8012582331248" />
      <e0 Z="108" value="-1226.8012582331248" />
      <e0 Z="109" value="-1226.8012582331248" />
      <e0 Z="110" value="-1226.8012582331248" />
      <e0 Z="111" value="-1226.8012582331248" />
      <e0 Z="112" value="-1226.8012582331248" />
      <e0 Z="113" value="-1226.8012582331248" />
      <e0 Z="114" value="-1226.8012582331248" />
      <e0 Z="115" value="-1226.8012582331248" />
      <e0 Z="116" value="-1226.8012582331248" />
      <e0 Z="117" value="-1226.8012582331248" />
      <e0 Z="118" value="-1226.8012582331248" />
    </GAP_data>
    <gpSparse label="ostwald" n_coordinate="9" fitted="T">
      <gpCoordinates label="ostwald1" dimensions="43" signal_variance="0.5" signal_mean="0.0" sparsified="T" n_permutations="1" n_sparseX="2" covariance_type="2" zeta="4.0">
        <descriptor>soap cutoff=4.0 cutoff_transition_width=1.0 n_max=2 l_max=1 atom_sigma=0.3 Z=1 n_species=3 species_Z={1 6 8}</descriptor>
        <permutation i="1">1</permutation>
        <sparseX i="1" alpha="0.27898475501631076" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="43">0.9991351424075098 0.0 0.0 0.0 0.0 0.0 7.519229625399057e-10 0.0 0.0 0.0 2.829387725430378e-19 3.5315045689194665e-24 0.038683820962267405 0.0 0.0 0.0 2.0585597636868902e-11 9.483213608721483e-14 0.0007488666651414898 0.0012732723205304615 0.006232932960724787 0.0 0.0 0.0 3.316855647538335e-12 1.2440830222677658e-24 0.00017064068584053774 2.3622732180654056e-14 1.9441540810624503e-05 4.476981040771259e-25 0.013823345950610666 0.0 0.0 0.0 7.356094373719617e-12 2.3622732180654056e-14 0.0003784454683672599 0.0004485500289696925 6.097704867169265e-05 1.2022118817425282e-14 9.56251487710798e-05 0.00016141607429656697 0.0</sparseX_slice>
        </sparseX>
        <sparseX i="2" alpha="-0.6217791412732872" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="43">0.9790584030122826 4.448672639898219e-23 0.136044080508724 1.1946101752414804e-12 0.009451934524294145 0.016039542424312107 9.42449456899242e-10 5.274379434519163e-24 9.260066833298682e-11 1.0015027178305066e-13 4.53604696143205e-19 5.347807422983041e-25 0.01504464429856449 1.0015027178305065e-13 0.00147821626579607 0.0019016601029071207 1.0240387613114815e-11 1.4360564779326222e-14 0.0001155913280423014 0.00019281343218805624 0.007823375159753088 1.5490185684828441e-24 0.0007686881912971117 2.941286886097755e-14 5.325110550226164e-12 4.792082146557553e-24 8.500656824851962e-05 9.099237841014301e-14 3.125717459853813e-05 4.8977402779170714e-23 0.1471274671603746 2.9412868860977495e-14 0.01445605564251158 0.0005584935340577504 1.0014475997959057e-10 9.099237841014301e-14 0.001598645191239293 0.0017277694070170335 0.0008313125142874644 1.3151991268621714e-12 0.01105474991401281 0.017658640976718463 0.0</sparseX_slice>
        </sparseX>
      </gpCoordinates>
      <gpCoordinates label="ostwald2" dimensions="43" signal_variance="0.5" signal_mean="0.0" sparsified="T" n_permutations="1" n_sparseX="2" covariance_type="2" zeta="4.0">
        <descriptor>soap cutoff=4.0 cutoff_transition_width=1.0 n_max=2 l_max=1 atom_sigma=0.3 Z=6 n_species=3 species_Z={1 6 8}</descriptor>
        <permutation i="1">1</permutation>
        <sparseX i="1" alpha="-3.213397070041803" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="43">2.833624278074287e-19 1.5511150675707423e-23 4.363006842139753e-11 4.1652375723756997e-13 0.003358918973812386 0.005592494198867341 7.507658699719828e-10 6.206653602075603e-28 0.08173972130611035 1.1785235643893136e-17 0.9945732676631365 1.510791979228976e-32 1.3607874834194097e-15 1.1785235643893141e-17 1.4815589533351688e-07 2.237788478088124e-07 2.5493975525602197e-06 4.056957248042063e-22 3.2674454926137255e-12 5.44711063426506e-12 2.3770991653989115e-13 1.3978973944393205e-23 2.5880694776914355e-05 2.654336983449871e-13 0.0004453429259382096 4.8155618799735605e-28 8.071984938110044e-10 9.143821316894264e-18 9.970623991795263e-08 7.684905849655041e-24 3.3964518303897054e-11 2.6543369834498706e-13 0.003697890875833812 0.005040072933633034 0.06363158163408403 9.143821316894264e-18 1.1533430500919454e-07 1.7362349474314932e-07 2.014723706087473e-05 2.0636417796704236e-13 0.0020355353963859473 0.0027707674486294933 0.0</sparseX_slice>
        </sparseX>
        <sparseX i="2" alpha="3.7240245222593145" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="43">2.356202799369848e-19 1.0833747691095675e-25 3.7258969756144696e-12 2.909206020625039e-15 2.9459069220624357e-05 3.9060719853191536e-05 6.861489125401329e-10 9.433763730531168e-30 0.007672228979966684 1.7912894081271465e-19 0.9990658068692547 1.806772128074269e-33 4.294871107338036e-16 1.7912894081271463e-19 4.802344501713855e-09 3.401312387423799e-09 8.843839427284811e-07 4.8517581383322606e-23 3.9143315324089014e-13 6.514257295401921e-13 3.198329432411977e-13 3.2795583986485435e-25 3.5762376519683425e-06 6.2272475659116274e-15 0.0006585881445308815 1.104121152399399e-28 4.1223576134657316e-10 2.0965126773116895e-18 2.1707195919146868e-07 3.412200384750518e-24 2.0636976987730074e-11 6.227247565911628e-15 0.0002307540098227692 0.00011824339601067134 0.042494898259514115 2.09651267731169e-18 2.6599198425951236e-08 3.980872385767567e-08 1.980804477669517e-05 9.162843907703499e-14 0.0009037524683910926 0.001230257590558792 0.0</sparseX_slice>
        </sparseX>
      </gpCoordinates>
      <gpCoordinates label="ostwald3" dimensions="43" signal_variance="0.5" signal_mean="0.0" sparsified="T" n_permutations="1" n_sparseX="2" covariance_type="2" zeta="4.0">
        <descriptor>soap cutoff=4.0 cutoff_transition_width=1.0 n_max=2 l_max=1 atom_sigma=0.3 Z=8 n_species=3 species_Z={1 6 8}</descriptor>
        <permutation i="1">1</permutation>
        <sparseX i="1" alpha="0.3464727863369086" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="43">1.921431012269653e-05 5.414358680881765e-42 2.1459089877669748e-13 1.453927608558848e-31 1.1983061984462308e-21 1.9521291583377206e-21 1.4462269708264347e-07 -6.302940168963577e-33 1.1421100716443322e-15 -1.196806522531795e-22 5.442746676278466e-10 5.776948041226373e-24 0.00021751129521452295 -1.196806522531795e-22 1.717723745802857e-12 -2.272504282093122e-12 1.1576532014035558e-06 1.5512943906001265e-13 0.0012311439558273273 0.0020828595558880472 0.006160083095494033 -2.1716323276439093e-32 4.8647225417939437e-11 -4.123510083536941e-22 3.278560733766644e-05 2.2178045613971988e-23 0.049309272059388475 4.2111822318271995e-13 0.9874573560298588 4.7954107100778635e-23 0.0006533686373558667 -4.1235100835369407e-22 5.159763413859222e-12 -7.829748706807305e-12 3.477402375751179e-06 4.2111822318271985e-13 0.005229983328961664 0.007996221172205002 0.14811705232446826 1.2877203814331574e-12 0.01110866259455253 0.01728969509612068 0.0</sparseX_slice>
        </sparseX>
        <sparseX i="2" alpha="-1.0656788727536233" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="43">4.055500439462246e-23 4.208069276811713e-23 1.0889047325393927e-12 1.1300005154605712e-12 0.014618584490942752 0.015172054937135143 2.1269367779185605e-15 8.981431844482172e-24 4.0381738826186176e-05 1.7054003250864665e-13 5.577437513312715e-08 1.3657487627441437e-24 1.5374564753494567e-13 1.705400325086467e-13 0.0029189944190512146 0.003238225618325905 5.701615943885566e-06 3.667470054247336e-14 0.0002914279567810141 0.0004924162102763229 8.882425939877867e-12 3.8784420580143384e-23 0.16864055771234743 7.364411890104396e-13 0.00032940237444887145 1.0767129976773678e-23 0.02381085412832592 2.044469888609031e-13 0.9727220074950464 4.77280022709536e-23 9.863243553665498e-13 7.364411890104396e-13 0.018726223049890533 0.013983594875432458 3.657757315778546e-05 2.044469888609031e-13 0.002644010263391054 0.00388205318821785 0.15275375742594552 1.2816487472122499e-12 0.011994028215642808 0.017208173745734173 0.0</sparseX_slice>
        </sparseX>
      </gpCoordinates>
      <gpCoordinates label="ostwald4" dimensions="1" signal_variance="0.2" signal_mean="0.0" sparsified="T" n_permutations="1" n_sparseX="14" covariance_type="1">
        <theta>0.3</theta>
        <descriptor>distance_2b cutoff=3.0 cutoff_transition_width=1.5 Z1=1 Z2=1</descriptor>
        <permutation i="1">1</permutation>
        <sparseX i="1" alpha="0.02154739219465185" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">0.8</sparseX_slice>
        </sparseX>
        <sparseX i="2" alpha="-0.08508595229294968" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">0.98</sparseX_slice>
        </sparseX>
        <sparseX i="3" alpha="0.19767410905296146" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.16</sparseX_slice>
        </sparseX>
        <sparseX i="4" alpha="-0.35632062282934385" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.3399999999999999</sparseX_slice>
        </sparseX>
        <sparseX i="5" alpha="0.5546202976119048" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.5199999999999998</sparseX_slice>
        </sparseX>
        <sparseX i="6" alpha="-0.786838839883174" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.6999999999999997</sparseX_slice>
        </sparseX>
        <sparseX i="7" alpha="1.0493074923484755" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.8799999999999997</sparseX_slice>
        </sparseX>
        <sparseX i="8" alpha="-1.3408760066799914" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.0599999999999996</sparseX_slice>
        </sparseX>
        <sparseX i="9" alpha="1.665402119657017" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.2399999999999993</sparseX_slice>
        </sparseX>
        <sparseX i="10" alpha="-2.0450877088265145" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.4199999999999995</sparseX_slice>
        </sparseX>
        <sparseX i="11" alpha="2.590913196852398" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.5999999999999996</sparseX_slice>
        </sparseX>
        <sparseX i="12" alpha="-4.15530692191137" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.7799999999999994</sparseX_slice>
        </sparseX>
        <sparseX i="13" alpha="-3.7574199263582866" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.959999999999999</sparseX_slice>
        </sparseX>
        <sparseX i="14" alpha="0.37539474885947705" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">3.139999999999999</sparseX_slice>
        </sparseX>
      </gpCoordinates>
      <gpCoordinates label="ostwald5" dimensions="1" signal_variance="0.2" signal_mean="0.0" sparsified="T" n_permutations="1" n_sparseX="14" covariance_type="1">
        <theta>0.3</theta>
        <descriptor>distance_2b cutoff=3.0 cutoff_transition_width=1.5 Z1=1 Z2=6</descriptor>
        <permutation i="1">1</permutation>
        <sparseX i="1" alpha="-0.46586006581294903" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">0.8</sparseX_slice>
        </sparseX>
        <sparseX i="2" alpha="1.916532080194214" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">0.98</sparseX_slice>
        </sparseX>
        <sparseX i="3" alpha="-4.735613305524584" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.16</sparseX_slice>
        </sparseX>
        <sparseX i="4" alpha="9.376790396726662" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.3399999999999999</sparseX_slice>
        </sparseX>
        <sparseX i="5" alpha="-16.775021274078185" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.5199999999999998</sparseX_slice>
        </sparseX>
        <sparseX i="6" alpha="24.290963833534903" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.6999999999999997</sparseX_slice>
        </sparseX>
        <sparseX i="7" alpha="-25.799206074695416" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.8799999999999997</sparseX_slice>
        </sparseX>
        <sparseX i="8" alpha="16.731791890154348" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.0599999999999996</sparseX_slice>
        </sparseX>
        <sparseX i="9" alpha="-2.8202136537442186" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.2399999999999993</sparseX_slice>
        </sparseX>
        <sparseX i="10" alpha="-6.257469330369657" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.4199999999999995</sparseX_slice>
        </sparseX>
        <sparseX i="11" alpha="8.129870776222196" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.5999999999999996</sparseX_slice>
        </sparseX>
        <sparseX i="12" alpha="-2.9975159137161214" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.7799999999999994</sparseX_slice>
        </sparseX>
        <sparseX i="13" alpha="1.3620994084591498" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.959999999999999</sparseX_slice>
        </sparseX>
        <sparseX i="14" alpha="-0.35316427907221604" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">3.139999999999999</sparseX_slice>
        </sparseX>
      </gpCoordinates>
      <gpCoordinates label="ostwald6" dimensions="1" signal_variance="0.2" signal_mean="0.0" sparsified="T" n_permutations="1" n_sparseX="14" covariance_type="1">
        <theta>0.3</theta>
        <descriptor>distance_2b cutoff=3.0 cutoff_transition_width=1.5 Z1=1 Z2=8</descriptor>
        <permutation i="1">1</permutation>
        <sparseX i="1" alpha="2.5430606097118167" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">0.8</sparseX_slice>
        </sparseX>
        <sparseX i="2" alpha="-4.603865564660731" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">0.98</sparseX_slice>
        </sparseX>
        <sparseX i="3" alpha="8.126219746545765" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.16</sparseX_slice>
        </sparseX>
        <sparseX i="4" alpha="-15.159068479873504" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.3399999999999999</sparseX_slice>
        </sparseX>
        <sparseX i="5" alpha="26.075975252180267" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.5199999999999998</sparseX_slice>
        </sparseX>
        <sparseX i="6" alpha="-42.79225987305974" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.6999999999999997</sparseX_slice>
        </sparseX>
        <sparseX i="7" alpha="51.31067677582506" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.8799999999999997</sparseX_slice>
        </sparseX>
        <sparseX i="8" alpha="-44.28165338091151" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.0599999999999996</sparseX_slice>
        </sparseX>
        <sparseX i="9" alpha="23.183287862855266" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.2399999999999993</sparseX_slice>
        </sparseX>
        <sparseX i="10" alpha="-1.4452330089377678" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.4199999999999995</sparseX_slice>
        </sparseX>
        <sparseX i="11" alpha="-12.345610434859283" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.5999999999999996</sparseX_slice>
        </sparseX>
        <sparseX i="12" alpha="10.277104274686128" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.7799999999999994</sparseX_slice>
        </sparseX>
        <sparseX i="13" alpha="-4.21846269024589" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.959999999999999</sparseX_slice>
        </sparseX>
        <sparseX i="14" alpha="1.0264881377134687" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">3.139999999999999</sparseX_slice>
        </sparseX>
      </gpCoordinates>
      <gpCoordinates label="ostwald7" dimensions="1" signal_variance="0.2" signal_mean="0.0" sparsified="T" n_permutations="1" n_sparseX="14" covariance_type="1">
        <theta>0.3</theta>
        <descriptor>distance_2b cutoff=3.0 cutoff_transition_width=1.5 Z1=6 Z2=6</descriptor>
        <permutation i="1">1</permutation>
        <sparseX i="1" alpha="0.1320723494897894" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">0.8</sparseX_slice>
        </sparseX>
        <sparseX i="2" alpha="-0.5227233360925956" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">0.98</sparseX_slice>
        </sparseX>
        <sparseX i="3" alpha="1.030767774467698" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.16</sparseX_slice>
        </sparseX>
        <sparseX i="4" alpha="2.561527750809442" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.3399999999999999</sparseX_slice>
        </sparseX>
        <sparseX i="5" alpha="-9.696287618296681" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.5199999999999998</sparseX_slice>
        </sparseX>
        <sparseX i="6" alpha="11.198756353364608" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.6999999999999997</sparseX_slice>
        </sparseX>
        <sparseX i="7" alpha="-7.291260468531576" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.8799999999999997</sparseX_slice>
        </sparseX>
        <sparseX i="8" alpha="4.648763524445464" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.0599999999999996</sparseX_slice>
        </sparseX>
        <sparseX i="9" alpha="-3.0819557640274713" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.2399999999999993</sparseX_slice>
        </sparseX>
        <sparseX i="10" alpha="2.0126683312129607" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.4199999999999995</sparseX_slice>
        </sparseX>
        <sparseX i="11" alpha="-1.2311370509351132" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.5999999999999996</sparseX_slice>
        </sparseX>
        <sparseX i="12" alpha="0.6612465989663928" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.7799999999999994</sparseX_slice>
        </sparseX>
        <sparseX i="13" alpha="-0.27851026987912886" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.959999999999999</sparseX_slice>
        </sparseX>
        <sparseX i="14" alpha="0.06949804210622279" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">3.139999999999999</sparseX_slice>
        </sparseX>
      </gpCoordinates>
      <gpCoordinates label="ostwald8" dimensions="1" signal_variance="0.2" signal_mean="0.0" sparsified="T" n_permutations="1" n_sparseX="14" covariance_type="1">
        <theta>0.3</theta>
        <descriptor>distance_2b cutoff=3.0 cutoff_transition_width=1.5 Z1=6 Z2=8</descriptor>
        <permutation i="1">1</permutation>
        <sparseX i="1" alpha="1.3251064178134653" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">0.8</sparseX_slice>
        </sparseX>
        <sparseX i="2" alpha="-8.054697021537866" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">0.98</sparseX_slice>
        </sparseX>
        <sparseX i="3" alpha="9.380022709223876" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.16</sparseX_slice>
        </sparseX>
        <sparseX i="4" alpha="-1.8375970910819213" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.3399999999999999</sparseX_slice>
        </sparseX>
        <sparseX i="5" alpha="-5.980464719979688" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.5199999999999998</sparseX_slice>
        </sparseX>
        <sparseX i="6" alpha="11.213967419357564" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.6999999999999997</sparseX_slice>
        </sparseX>
        <sparseX i="7" alpha="-7.303183038177765" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.8799999999999997</sparseX_slice>
        </sparseX>
        <sparseX i="8" alpha="4.11787117094417" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.0599999999999996</sparseX_slice>
        </sparseX>
        <sparseX i="9" alpha="-8.260314824034726" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.2399999999999993</sparseX_slice>
        </sparseX>
        <sparseX i="10" alpha="12.275691741428597" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.4199999999999995</sparseX_slice>
        </sparseX>
        <sparseX i="11" alpha="-10.106415583885056" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.5999999999999996</sparseX_slice>
        </sparseX>
        <sparseX i="12" alpha="5.218205308739445" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.7799999999999994</sparseX_slice>
        </sparseX>
        <sparseX i="13" alpha="-1.8357600696400969" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.959999999999999</sparseX_slice>
        </sparseX>
        <sparseX i="14" alpha="0.418298920666892" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">3.139999999999999</sparseX_slice>
        </sparseX>
      </gpCoordinates>
      <gpCoordinates label="ostwald9" dimensions="1" signal_variance="0.2" signal_mean="0.0" sparsified="T" n_permutations="1" n_sparseX="14" covariance_type="1">
        <theta>0.3</theta>
        <descriptor>distance_2b cutoff=3.0 cutoff_transition_width=1.5 Z1=8 Z2=8</descriptor>
        <permutation i="1">1</permutation>
        <sparseX i="1" alpha="0.16611962832150912" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">0.8</sparseX_slice>
        </sparseX>
        <sparseX i="2" alpha="-0.660947507668274" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">0.98</sparseX_slice>
        </sparseX>
        <sparseX i="3" alpha="1.5536007415477284" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.16</sparseX_slice>
        </sparseX>
        <sparseX i="4" alpha="-2.8538079278946333" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.3399999999999999</sparseX_slice>
        </sparseX>
        <sparseX i="5" alpha="4.589291757760739" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.5199999999999998</sparseX_slice>
        </sparseX>
        <sparseX i="6" alpha="-6.940068120332783" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.6999999999999997</sparseX_slice>
        </sparseX>
        <sparseX i="7" alpha="10.848153175488601" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.8799999999999997</sparseX_slice>
        </sparseX>
        <sparseX i="8" alpha="-26.362846808708973" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.0599999999999996</sparseX_slice>
        </sparseX>
        <sparseX i="9" alpha="36.74923778563942" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.2399999999999993</sparseX_slice>
        </sparseX>
        <sparseX i="10" alpha="-24.190220516555254" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.4199999999999995</sparseX_slice>
        </sparseX>
        <sparseX i="11" alpha="7.914666978218355" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.5999999999999996</sparseX_slice>
        </sparseX>
        <sparseX i="12" alpha="4.171134145047555" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.7799999999999994</sparseX_slice>
        </sparseX>
        <sparseX i="13" alpha="-4.0897503870278715" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.959999999999999</sparseX_slice>
        </sparseX>
        <sparseX i="14" alpha="1.052204212796708" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">3.139999999999999</sparseX_slice>
        </sparseX>
      </gpCoordinates>
    </gpSparse>
  </GAP_params>
</ostwald>
