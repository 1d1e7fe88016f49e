<ostwald>
  <Potential label="ostwald" init_args="IP GAP label=ostwald" />
  <GAP_params label="ostwald" gap_version="1769700636">
    <GAP_data do_core="F">
      <e0 Z="1" value="0.0" />
      <e0 Z="2" value="0.0" />
      <e0 Z="3" value="0.0" />
      <e0 Z="4" value="0.0" />
      <e0 Z="5" value="0.0" />
      <e0 Z="6" value="0.0" />
      <e0 Z="7" value="0.0" />
      <e0 Z="8" value="0.0" />
      <e0 Z="9" value="0.0" />
      <e0 Z="10" value="0.0" />
      <e0 Z="11" value="0.0" />
      <e0 Z="12" value="0.0" />
      <e0 Z="13" value="0.0" />
      <e0 Z="14" value="0.0" />
      <e0 Z="15" value="0.0" />
      <e0 Z="16" value="0.0" />
      <e0 Z="17" value="0.0" />
      <e0 Z="18" value="0.0" />
      <e0 Z="19" value="0.0" />
      <e0 Z="20" value="0.0" />
      <e0 Z="21" value="0.0" />
      <e0 Z="22" value="0.0" />
      <e0 Z="23" value="0.0" />
      <e0 Z="24" value="0.0" />
      <e0 Z="25" value="0.0" />
      <e0 Z="26" value="0.0" />
      <e0 Z="27" value="0.0" />
      <e0 Z="28" value="0.0" />
      <e0 Z="29" value="0.0" />
      <e0 Z="30" value="0.0" />
      <e0 Z="31" value="0.0" />
      <e0 Z="32" value="0.0" />
      <e0 Z="33" value="0.0" />
      <e0 Z="34" value="0.0" />
      <e0 Z="35" value="0.0" />
      <e0 Z="36" value="0.0" />
      <e0 Z="37" value="0.0" />
      <e0 Z="38" value="0.0" />
      <e0 Z="39" value="0.0" />
      <e0 Z="40" value="0.0" />
      <e0 Z="41" value="0.0" />
      <e0 Z="42" value="0.0" />
      <e0 Z="43" value="0.0" />
      <e0 Z="44" value="0.0" />
      <e0 Z="45" value="0.0" />
      <e0 Z="46" value="0.0" />
      <e0 Z="47" value="0.0" />
      <e0 Z="48" value="0.0" />
      <e0 Z="49" value="0.0" />
      <e0 Z="50" value="0.0" />
      <e0 Z="51" value="0.0" />
      <e0 Z="52" value="0.0" />
      <e0 Z="53" value="0.0" />
      <e0 Z="54" value="0.0" />
      <e0 Z="55" value="0.0" />
      <e0 Z="56" value="0.0" />
      <e0 Z="57" value="0.0" />
      <e0 Z="58" value="0.0" />
      <e0 Z="59" value="0.0" />
      <e0 Z="60" value="0.0" />
      <e0 Z="61" value="0.0" />
      <e0 Z="62" value="0.0" />
      <e0 Z="63" value="0.0" />
      <e0 Z="64" value="0.0" />
      <e0 Z="65" value="0.0" />
      <e0 Z="66" value="0.0" />
      <e0 Z="67" value="0.0" />
      <e0 Z="68" value="0.0" />
      <e0 Z="69" value="0.0" />
      <e0 Z="70" value="0.0" />
      <e0 Z="71" value="0.0" />
      <e0 Z="72" value="0.0" />
      <e0 Z="73" value="0.0" />
      <e0 Z="74" value="0.0" />
      <e0 Z="75" value="0.0" />
      <e0 Z="76" value="0.0" />
      <e0 Z="77" value="0.0" />
      <e0 Z="78" value="0.0" />
      <e0 Z="79" value="0.0" />
      <e0 Z="80" value="0.0" />
      <e0 Z="81" value="0.0" />
      <e0 Z="82" value="0.0" />
      <e0 Z="83" value="0.0" />
      <e0 Z="84" value="0.0" />
      <e0 Z="85" value="0.0" />
      <e0 Z="86" value="0.0" />
      <e0 Z="87" value="0.0" />
      <e0 Z="88" value="0.0" />
      <e0 Z="89" value="0.0" />
      <e0 Z="90" value="0.0" />
      <e0 Z="91" value="0.0" />
      <e0 Z="92" value="0.0" />
      <e0 Z="93" value="0.0" />
      <e0 Z="94" value="0.0" />
      <e0 Z="95" value="0.0" />
      <e0 Z="96" value="0.0" />
      <e0 Z="97" value="0.0" />
      <e0 Z="98" value="0.0" />
      <e0 Z="99" value="0.0" />
      <e0 Z="100" value="0.0" />
      <e0 Z="101" value="0.0" />
      <e0 Z="102" value="0.0" />
      <e0 Z="103" value="0.0" />
      <e0 Z="104" value="0.0" />
      <e0 Z="105" value="0.0" />
      <e0 Z="106" value="0.0" />
      <e0 Z="107" value="0.0" />
      <e0 Z="108" value="0.0" />
      <e0 Z="109" value="0.0" />
      <e0 Z="110" value="0.0" />
      <e0 Z="111" value="0.0" />
      <e0 Z="112" value="0.0" />
      <e0 Z="113" value="0.0" />
      <e0 Z="114" value="0.0" />
      <e0 Z="115" value="0.0" />
      <e0 Z="116" value="0.0" />
      <e0 Z="117" value="0.0" />
      <e0 Z="118" value="0.0" />
    </GAP_data>
    <gpSparse label="ostwald" n_coordinate="1" fitted="T">
      <gpCoordinates label="ostwald1" dimensions="21" signal_variance="2.0" signal_mean="0.0" sparsified="T" n_permutations="1" n_sparseX="3" covariance_type="2" zeta="3.0">
        <descriptor>soap cutoff=5.5 cutoff_transition_width=3.0 n_max=2 l_max=1 atom_sigma=0.6 Z=8 n_species=2 species_Z={1 8}</descriptor>
        <permutation i="1">1</permutation>
        <sparseX i="1" alpha="0.15367616453325933" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="21">0.06353621787290836 3.559316087486358e-17 0.0032652820364744376 9.934437171786563e-11 8.390542539886467e-05 0.00013864045717540237 0.3449452600457308 1.2519052174703936e-17 0.01253529399026309 2.4707747905335128e-11 0.9363732719031786 2.6018975156971723e-18 0.0009153736868067155 2.470774790533512e-11 3.326463530344487e-05 4.876350046588328e-05 0.0035140848927899394 7.262178115620975e-12 6.593947629792741e-06 1.0134763315009519e-05 0.0</sparseX_slice>
        </sparseX>
        <sparseX i="2" alpha="0.16625099561638074" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="21">0.05718645755811497 1.5638821041415885e-15 0.021674748648785467 4.364964539760205e-09 0.004107569773058637 0.006091544683229852 0.32736740805712783 1.4735321894026938e-15 0.08773670437563924 2.9081803764444574e-09 0.9370174726169438 6.96115544538483e-16 0.01373652901273866 2.9081803764444582e-09 0.0036814837258562047 0.005739618830698866 0.05560377214365418 1.9429339714544413e-09 0.0016497981985162744 0.002711469702874187 0.0</sparseX_slice>
        </sparseX>
        <sparseX i="3" alpha="-0.505295914023958" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="21">0.05138621836172514 2.055418004942431e-16 0.007029084390639071 5.736894540962215e-10 0.0004807517360289666 0.0008006147385831587 0.31198035192799056 4.2670729394550486e-16 0.030176185807563472 8.421545098658878e-10 0.9470607401381581 4.578465325659193e-16 0.010481579416818305 8.421545098658876e-10 0.0010138269480241087 0.0016620859979441303 0.044997907331979704 1.277899321189155e-09 0.0010689977835856923 0.0017833777903085734 0.0</sparseX_slice>
        </sparseX>
      </gpCoordinates>
    </gpSparse>
  </GAP_params>
</ostwald>
