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
    <gpSparse label="ostwald" n_coordinate="4" fitted="T">
      <gpCoordinates label="ostwald1" dimensions="21" signal_variance="0.1" signal_mean="0.0" sparsified="T" n_permutations="1" n_sparseX="3" covariance_type="2" zeta="2.0">
        <descriptor>soap cutoff=3.5 cutoff_transition_width=1.5 n_max=2 l_max=1 atom_sigma=0.5 Z=8 n_species=2 species_Z={1 8}</descriptor>
        <permutation i="1">1</permutation>
        <sparseX i="1" alpha="-25.84699711970149" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="21">0.02116618258245353 5.069585161419994e-14 0.002149234723214091 2.8925702237341094e-09 0.00010911768991585684 8.252117513388018e-05 0.20311036065394383 4.493012294372327e-13 0.014583386630871813 1.8127340704985032e-08 0.974521939520024 3.938953756915069e-12 0.013305305811291438 1.8127340704985032e-08 0.0009553250669405524 0.0007313589625521215 0.09028163224437175 2.2474620678285935e-07 0.004181934131068634 0.0064117098829364165 0.0</sparseX_slice>
        </sparseX>
        <sparseX i="2" alpha="34.8920117406598" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="21">0.019773179752831004 1.0518088422628679e-12 0.04085789981676841 6.001341019661717e-08 0.04221293687470964 0.0017121026457996439 0.18772330149104297 1.1585194334782716e-12 0.2742854122694755 4.6741195234011024e-08 0.8911070036080454 1.3499426337073112e-12 0.04306707065274397 4.674119523401102e-08 0.06292596143047344 0.0018858029211858785 0.2891159183952596 7.702413001613788e-08 0.04690122170013866 0.0021973958213505904 0.0</sparseX_slice>
        </sparseX>
        <sparseX i="3" alpha="-3.927650837107815" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="21">0.0214124728789942 2.155017341718165e-12 0.010664366802731754 1.2295954788810728e-07 0.002655665227129741 0.0035078721001830858 0.20443125035106122 4.198691152983933e-13 0.07199470150972474 1.693988354772105e-08 0.9758829901682367 4.1931607734092084e-14 0.001348830035747575 1.693988354772105e-08 0.0004750184506734536 0.0006834502566506072 0.009105896074966488 2.3925058185818146e-09 4.248324039022117e-05 6.82550038177278e-05 0.0</sparseX_slice>
        </sparseX>
      </gpCoordinates>
      <gpCoordinates label="ostwald2" dimensions="1" signal_variance="0.02" signal_mean="0.0" sparsified="T" n_permutations="1" n_sparseX="10" covariance_type="1">
        <theta>0.7</theta>
        <descriptor>distance_2b cutoff=4.5 cutoff_transition_width=2.25 Z1=1 Z2=1</descriptor>
        <permutation i="1">1</permutation>
        <sparseX i="1" alpha="-10.683291190979482" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">0.8</sparseX_slice>
        </sparseX>
        <sparseX i="2" alpha="45.91516371305784" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.22</sparseX_slice>
        </sparseX>
        <sparseX i="3" alpha="-122.93874225533324" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.64</sparseX_slice>
        </sparseX>
        <sparseX i="4" alpha="110.1063732892772" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.0599999999999996</sparseX_slice>
        </sparseX>
        <sparseX i="5" alpha="-31.458188554451965" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.4799999999999995</sparseX_slice>
        </sparseX>
        <sparseX i="6" alpha="83.64035381875917" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.8999999999999995</sparseX_slice>
        </sparseX>
        <sparseX i="7" alpha="-95.17006476916534" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">3.3199999999999994</sparseX_slice>
        </sparseX>
        <sparseX i="8" alpha="39.6674820255143" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">3.7399999999999993</sparseX_slice>
        </sparseX>
        <sparseX i="9" alpha="64.10349516969015" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">4.159999999999999</sparseX_slice>
        </sparseX>
        <sparseX i="10" alpha="-20.24046944652502" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">4.579999999999999</sparseX_slice>
        </sparseX>
      </gpCoordinates>
      <gpCoordinates label="ostwald3" dimensions="1" signal_variance="0.02" signal_mean="0.0" sparsified="T" n_permutations="1" n_sparseX="10" covariance_type="1">
        <theta>0.7</theta>
        <descriptor>distance_2b cutoff=4.5 cutoff_transition_width=2.25 Z1=1 Z2=8</descriptor>
        <permutation i="1">1</permutation>
        <sparseX i="1" alpha="20.454558480520898" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">0.8</sparseX_slice>
        </sparseX>
        <sparseX i="2" alpha="-87.0722669000038" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.22</sparseX_slice>
        </sparseX>
        <sparseX i="3" alpha="17.978817756824128" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.64</sparseX_slice>
        </sparseX>
        <sparseX i="4" alpha="856.4845982788199" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.0599999999999996</sparseX_slice>
        </sparseX>
        <sparseX i="5" alpha="-1539.5235860515982" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.4799999999999995</sparseX_slice>
        </sparseX>
        <sparseX i="6" alpha="1476.825444654818" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.8999999999999995</sparseX_slice>
        </sparseX>
        <sparseX i="7" alpha="-1008.7768704555806" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">3.3199999999999994</sparseX_slice>
        </sparseX>
        <sparseX i="8" alpha="427.853420969927" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">3.7399999999999993</sparseX_slice>
        </sparseX>
        <sparseX i="9" alpha="-111.17480516361425" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">4.159999999999999</sparseX_slice>
        </sparseX>
        <sparseX i="10" alpha="-2.0032885069597732" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">4.579999999999999</sparseX_slice>
        </sparseX>
      </gpCoordinates>
      <gpCoordinates label="ostwald4" dimensions="1" signal_variance="0.02" signal_mean="0.0" sparsified="T" n_permutations="1" n_sparseX="10" covariance_type="1">
        <theta>0.7</theta>
        <descriptor>distance_2b cutoff=4.5 cutoff_transition_width=2.25 Z1=8 Z2=8</descriptor>
        <permutation i="1">1</permutation>
        <sparseX i="1" alpha="-29.6806500193818" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">0.8</sparseX_slice>
        </sparseX>
        <sparseX i="2" alpha="126.52995930441547" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.22</sparseX_slice>
        </sparseX>
        <sparseX i="3" alpha="-339.50581970720236" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.64</sparseX_slice>
        </sparseX>
        <sparseX i="4" alpha="869.3063979457243" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.0599999999999996</sparseX_slice>
        </sparseX>
        <sparseX i="5" alpha="-973.1665544892744" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.4799999999999995</sparseX_slice>
        </sparseX>
        <sparseX i="6" alpha="461.1040515734987" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.8999999999999995</sparseX_slice>
        </sparseX>
        <sparseX i="7" alpha="81.1052670633818" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">3.3199999999999994</sparseX_slice>
        </sparseX>
        <sparseX i="8" alpha="-245.263038867487" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">3.7399999999999993</sparseX_slice>
        </sparseX>
        <sparseX i="9" alpha="177.68103090079768" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">4.159999999999999</sparseX_slice>
        </sparseX>
        <sparseX i="10" alpha="-45.50829229292401" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">4.579999999999999</sparseX_slice>
        </sparseX>
      </gpCoordinates>
    </gpSparse>
  </GAP_params>
</ostwald>
