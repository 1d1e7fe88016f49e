<ostwald>
  <Potential label="ostwald" init_args="IP GAP label=ostwald" />
  <GAP_params label="ostwald" gap_version="1769700636">
    <GAP_data do_core="F">
      <e0 Z="1" value="-682.972893061" />
      <e0 Z="2" value="-682.972893061" />
      <e0 Z="3" value="-682.972893061" />
      <e0 Z="4" value="-682.972893061" />
      <e0 Z="5" value="-682.972893061" />
      <e0 Z="6" value="-682.972893061" />
      <e0 Z="7" value="-682.972893061" />
      <e0 Z="8" value="-682.972893061" />
      <e0 Z="9" value="-682.972893061" />
      <e0 Z="10" value="-682.972893061" />
      <e0 Z="11" value="-682.972893061" />
      <e0 Z="12" value="-682.972893061" />
      <e0 Z="13" value="-682.972893061" />
      <e0 Z="14" value="-682.972893061" />
      <e0 Z="15" value="-682.972893061" />
      <e0 Z="16" value="-682.972893061" />
      <e0 Z="17" value="-682.972893061" />
      <e0 Z="18" value="-682.972893061" />
      <e0 Z="19" value="-682.972893061" />
      <e0 Z="20" value="-682.972893061" />
      <e0 Z="21" value="-682.972893061" />
      <e0 Z="22" value="-682.972893061" />
      <e0 Z="23" value="-682.972893061" />
      <e0 Z="24" value="-682.972893061" />
      <e0 Z="25" value="-682.972893061" />
      <e0 Z="26" value="-682.972893061" />
      <e0 Z="27" value="-682.972893061" />
      <e0 Z="28" value="-682.972893061" />
      <e0 Z="29" value="-682.972893061" />
      <e0 Z="30" value="-682.972893061" />
      <e0 Z="31" value="-682.972893061" />
      <e0 Z="32" value="-682.972893061" />
      <e0 Z="33" value="-682.972893061" />
      <e0 Z="34" value="-682.972893061" />
      <e0 Z="35" value="-682.972893061" />
      <e0 Z="36" value="-682.972893061" />
      <e0 Z="37" value="-682.972893061" />
      <e0 Z="38" value="-682.972893061" />
      <e0 Z="39" value="-682.972893061" />
      <e0 Z="40" value="-682.972893061" />
      <e0 Z="41" value="-682.972893061" />
      <e0 Z="42" value="-682.972893061" />
      <e0 Z="43" value="-682.972893061" />
      <e0 Z="44" value="-682.972893061" />
      <e0 Z="45" value="-682.972893061" />
      <e0 Z="46" value="-682.972893061" />
      <e0 Z="47" value="-682.972893061" />
      <e0 Z="48" value="-682.972893061" />
      <e0 Z="49" value="-682.972893061" />
      <e0 Z="50" value="-682.972893061" />
      <e0 Z="51" value="-682.972893061" />
      <e0 Z="52" value="-682.972893061" />
      <e0 Z="53" value="-682.972893061" />
      <e0 Z="54" value="-682.972893061" />
      <e0 Z="55" value="-682.972893061" />
      <e0 Z="56" value="-682.972893061" />
      <e0 Z="57" value="-682.972893061" />
      <e0 Z="58" value="-682.972893061" />
      <e0 Z="59" value="-682.972893061" />
      <e0 Z="60" value="-682.972893061" />
      <e0 Z="61" value="-682.972893061" />
      <e0 Z="62" value="-682.972893061" />
      <e0 Z="63" value="-682.972893061" />
      <e0 Z="64" value="-682.972893061" />
      <e0 Z="65" value="-682.972893061" />
      <e0 Z="66" value="-682.972893061" />
      <e0 Z="67" value="-682.972893061" />
      <e0 Z="68" value="-682.972893061" />
      <e0 Z="69" value="-682.972893061" />
      <e0 Z="70" value="-682.972893061" />
      <e0 Z="71" value="-682.972893061" />
      <e0 Z="72" value="-682.972893061" />
      <e0 Z="73" value="-682.972893061" />
      <e0 Z="74" value="-682.972893061" />
      <e0 Z="75" value="-682.972893061" />
      <e0 Z="76" value="-682.972893061" />
      <e0 Z="77" value="-682.972893061" />
      <e0 Z="78" value="-682.972893061" />
      <e0 Z="79" value="-682.972893061" />
      <e0 Z="80" value="-682.972893061" />
      <e0 Z="81" value="-682.972893061" />
      <e0 Z="82" value="-682.972893061" />
      <e0 Z="83" value="-682.972893061" />
      <e0 Z="84" value="-682.972893061" />
      <e0 Z="85" value="-682.972893061" />
      <e0 Z="86" value="-682.972893061" />
      <e0 Z="87" value="-682.972893061" />
      <e0 Z="88" value="-682.972893061" />
      <e0 Z="89" value="-682.972893061" />
      <e0 Z="90" value="-682.972893061" />
      <e0 Z="91" value="-682.972893061" />
      <e0 Z="92" value="-682.972893061" />
      <e0 Z="93" value="-682.972893061" />
      <e0 Z="94" value="-682.972893061" />
      <e0 Z="95" value="-682.972893061" />
      <e0 Z="96" value="-682.972893061" />
      <e0 Z="97" value="-682.972893061" />
      <e0 Z="98" value="-682.972893061" />
      <e0 Z="99" value="-682.972893061" />
      <e0 Z="100" value="-682.972893061" />
      <e0 Z="101" value="-682.972893061" />
      <e0 Z="102" value="-682.972893061" />
      <e0 Z="103" value="-682.972893061" />
      <e0 Z="104" value="-682.972893061" />
      <e0 Z="105" value="-682.972893061" />
      <e0 Z="106" value="-682.972893061" />
      <e0 Z="107" value="-682.972893061" />
      <e0 Z="108" value="-682.972893061" />
      <e0 Z="109" value="-682.972893061" />
      <e0 Z="110" value="-682.972893061" />
      <e0 Z="111" value="-682.972893061" />
      <e0 Z="112" value="-682.972893061" />
      <e0 Z="113" value="-682.972893061" />
      <e0 Z="114" value="-682.972893061" />
      <e0 Z="115" value="-682.972893061" />
      <e0 Z="116" value="-682.972893061" />
      <e0 Z="117" value="-682.972893061" />
      <e0 Z="118" value="-682.972893061" />
    </GAP_data>
    <gpSparse label="ostwald" n_coordinate="9" fitted="T">
      <gpCoordinates label="ostwald1" dimensions="64" signal_variance="0.5" signal_mean="0.0" sparsified="T" n_permutations="1" n_sparseX="3" covariance_type="2" zeta="4.0">
        <descriptor>soap cutoff=4.0 cutoff_transition_width=1.0 n_max=2 l_max=2 atom_sigma=0.3 Z=1 n_species=3 species_Z={1 6 7}</descriptor>
        <permutation i="1">1</permutation>
        <sparseX i="1" alpha="2.1961562885362254" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="50">0.9960615672208047 8.892942796273874e-24 1.0962799012932807e-23 0.06143186964775013 2.388038143555613e-13 2.9438604073767984e-13 0.0018943982644305656 0.003206321183953848 0.003952601013617526 0.0014793085197536368 2.52097249806401e-24 -4.3275064975892876e-24 6.451360494209694e-05 4.786839550949442e-14 -8.217098471149251e-14 1.098503229434705e-06 5.2580396209595646e-24 5.983766007518909e-24 0.048555251940237056 4.7868395509494405e-14 -8.217098471149254e-14 0.0021175260601203868 0.0009089283165179549 -0.0015602681895954859 5.0991030543234696e-05 1.4119509663819324e-13 1.6068315961791522e-13 0.0011834672517071747 0.0018957688370395444 0.002157427091262711 1.0208412827022664e-11 6.0687157317199865e-24 3.8021204435799864e-24 4.451955108850822e-13 1.1523318287040156e-13 7.21949189480606e-14 1.0720518779335163e-14 5.155561842493397e-24 3.459044979014305e-24 3.518789240444255e-13 9.789415534665838e-14 6.568057893045023e-14 5.231187301889914e-23 3.683192286042276e-24 4.1746400749640635e-24 0.040733980632351396 1.1523318287040156e-13 7.219491894806065e-14 0.0017764353406632138 0.002188055434041558</sparseX_slice>
          <sparseX_slice start="51" end="64">0.0013708419812733356 4.277740445314266e-05 9.789415534665838e-14 6.568057893045023e-14 0.0014040800974482823 0.0018588208121272203 0.0012471472544622448 2.951983298243452e-13 9.890543401228326e-14 1.1210237109370729e-13 0.0008329089449693414 0.0013279628264629016 0.0015051527052831542 0.0</sparseX_slice>
        </sparseX>
        <sparseX i="2" alpha="-3.8313339432376345" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="50">0.9930790982802558 7.589718789934144e-25 9.31545763974101e-25 0.01793936732270993 2.0380810249693318e-14 2.5014968248417128e-14 0.00016203185652402687 0.0002736448068305889 0.0003358657516726758 0.0019237527446810591 1.0948605976899482e-24 -3.34945986128233e-24 2.457296351839307e-05 2.0789286736857195e-14 -6.359976933749471e-14 1.8633080834531379e-06 2.5775393390562154e-23 3.074371188145748e-23 0.10571413068897849 2.07892867368572e-14 -6.35997693374947e-14 0.0013503343836578034 0.0003947483761304003 -0.0012076367018274828 0.00014480496608764988 6.921513383354282e-13 8.255665006432519e-13 0.005626680415829577 0.009293233044019047 0.011084543883515492 6.5070420399907e-11 1.9900468582593395e-24 1.1939967586845164e-24 8.311738974950807e-13 3.778714371804545e-14 2.267169083584091e-14 8.913207683691452e-14 1.1955348579707872e-23 7.012748573217206e-24 4.8979891232746876e-12 2.2700896368636144e-13 1.331585420186842e-13 2.1318340192402855e-21 4.622915224570543e-24 5.54197340929357e-24 0.04475712061345787 3.778714371804545e-14 2.267169083584091e-14 0.0005717029358703569 0.0007175048288145106</sparseX_slice>
          <sparseX_slice start="51" end="64">0.00043049159188862234 6.130735115895269e-05 2.2700896368636142e-13 1.3315854201868425e-13 0.0033689637873328265 0.004310461485115056 0.0025284233603155163 2.0737047027211215e-12 1.2413998541994483e-13 1.488196224258768e-13 0.0010085802072949753 0.0016667768314414342 0.0019981402276164676 0.0</sparseX_slice>
        </sparseX>
        <sparseX i="3" alpha="2.9209677598532964" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="50">0.9891710802044992 2.128217828600598e-23 2.629007983789324e-23 0.09465624507909931 5.714942138864076e-13 7.059723073482136e-13 0.004528945958783075 0.007673219162918144 0.00947880154445548 0.002428294271512423 6.969377918289541e-24 -1.604990425639629e-23 0.0001643100694689248 1.3233501710312977e-13 -3.047566625279336e-13 2.980583029095934e-06 2.4231171319965988e-23 2.844593851595222e-23 0.10288755630179336 1.3233501710312974e-13 -3.047566625279337e-13 0.00696186690458496 0.0025127862137778382 -0.005786740024829193 0.00017859848031483356 6.506840615162272e-13 7.638639735071072e-13 0.005350868749400862 0.008736468871448836 0.010256089277821711 1.151247633684097e-10 9.344857209883588e-24 6.1874695285561905e-24 7.789895190452066e-12 1.7744077781331673e-13 1.174880879594396e-13 1.9984056890118214e-13 1.0060731585445888e-23 6.04371979798986e-24 8.467304817795682e-12 1.9103384865040214e-13 1.1475855839796417e-13 6.699402866636721e-21 3.417080020296593e-24 4.118357509100901e-24 0.03831628834760245 1.774407778133167e-13 1.1748808795943968e-13 0.002592664354581996 0.0033692574347411607</sparseX_slice>
          <sparseX_slice start="51" end="64">0.0022308717236763464 6.651174462841706e-05 1.9103384865040214e-13 1.1475855839796417e-13 0.0028181225605431134 0.0036273635789049203 0.002179043232606371 3.153303514897921e-12 9.1759472820056e-14 1.1059100509060282e-13 0.0007421051737749425 0.0012320169270551317 0.0014848602118590487 0.0</sparseX_slice>
        </sparseX>
      </gpCoordinates>
      <gpCoordinates label="ostwald2" dimensions="64" signal_variance="0.5" signal_mean="0.0" sparsified="T" n_permutations="1" n_sparseX="3" covariance_type="2" zeta="4.0">
        <descriptor>soap cutoff=4.0 cutoff_transition_width=1.0 n_max=2 l_max=2 atom_sigma=0.3 Z=6 n_species=3 species_Z={1 6 7}</descriptor>
        <permutation i="1">1</permutation>
        <sparseX i="1" alpha="-6.763979275769003" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="50">1.0943991361139286e-06 6.538516011743599e-24 9.099205562004493e-24 6.467051939896802e-05 1.755799626287394e-13 2.4434262601154515e-13 0.0019107636059468337 0.002357440374952041 0.003280688543597732 0.0014738192749427453 1.5121127305015686e-23 9.030801286818382e-24 0.06158285819891684 2.8712098324823834e-13 1.7147746280336343e-13 0.9923907939592141 2.4269836757511654e-23 2.778960927806965e-23 0.0001084864139212532 2.8712098324823834e-13 1.7147746280336346e-13 0.004533054736498186 0.005451872559401723 0.003256025607871426 0.10330678502526676 6.51722351560497e-13 7.462394448139611e-13 0.005377061081793598 0.00875040956738376 0.010019451936586038 3.462383672036843e-08 1.402608538958639e-24 -1.5808559096148285e-24 1.4467410375914183e-06 2.6632825363793978e-14 -3.001739843773685e-14 3.2970739169398464e-05 5.544951050395969e-24 4.270997673841802e-24 2.4269442784699583e-06 1.0528790384067141e-13 8.109799136190297e-14 5.477024011073119e-10 9.363087800356968e-25 1.149587207166013e-24 2.0915373885879216e-05 2.6632825363793978e-14 -3.001739843773684e-14 0.0008739392448517577 0.0005057058809758638</sparseX_slice>
          <sparseX_slice start="51" end="64">-0.0005699723823592394 0.019916779951082028 1.0528790384067141e-13 8.109799136190295e-14 0.0014660549434295737 0.0019992138062915536 0.0015398941196377 4.6789680983685126e-07 2.5142870387158245e-14 3.087007487787131e-14 0.00019985983648500367 0.00033758304139865997 0.00041447987461283716 0.0</sparseX_slice>
        </sparseX>
        <sparseX i="2" alpha="-6.886926145233943" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="50">1.1422913996303762e-06 2.3591577691857475e-23 3.038900278491373e-23 0.00011453850207862097 6.335089372037419e-13 8.160414325997743e-13 0.005742435101349505 0.00850586549909998 0.010956654689078542 0.0015049358559107407 1.8703305172148826e-23 1.0932581072281366e-23 0.10670323439042204 3.551396177478092e-13 2.0758858540085872e-13 0.9913547152410714 1.1680143053150406e-23 1.3795910183357825e-23 7.628685790870285e-05 3.551396177478092e-13 2.0758858540085877e-13 0.005408904604385968 0.006743414970412399 0.003941706034816272 0.07106828125579717 3.136490110427366e-13 3.7046409155729375e-13 0.002547373065868201 0.004211237040523765 0.004974069898589568 8.062859535045055e-08 2.298109886847204e-24 -2.969397681392275e-24 5.716743258165743e-06 4.363666524421093e-14 -5.638312307929511e-14 7.511301223709178e-05 3.966932238806265e-24 3.2484126801718343e-24 3.8075614114184144e-06 7.532437641123402e-14 6.168107865989654e-14 2.8455831805659596e-09 9.538731795026928e-25 1.1711940359936437e-24 2.1567364206630724e-05 4.363666524421094e-14 -5.6383123079295094e-14 0.0015291731598294845 0.0008285759373533078</sparseX_slice>
          <sparseX_slice start="51" end="64">-0.0010706065368396062 0.020091999426918156 7.532437641123402e-14 6.168107865989654e-14 0.0010184856047937463 0.0014302643302645938 0.001171204474071654 1.07645098972946e-06 2.5614530408556445e-14 3.145028699194538e-14 0.00020360443883757248 0.00034391582767476816 0.00042227014545739074 0.0</sparseX_slice>
        </sparseX>
        <sparseX i="3" alpha="13.615710430518929" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="50">1.4240989485617072e-06 1.2590010076613807e-23 1.5816555669453305e-23 9.044514292325837e-05 3.3808183611954255e-13 4.247248532190162e-13 0.002872105160484279 0.0045392865938318205 0.005702606961713744 0.0016824991878447149 1.490871660672753e-23 1.017866071120683e-23 0.07555878208582253 2.83087714609285e-13 1.9327309482954485e-13 0.9938928471076897 1.3336684328205436e-23 1.5787315946223195e-23 9.096407338661355e-05 2.8308771460928497e-13 1.9327309482954485e-13 0.004085074541677731 0.005375288582958614 0.003669882536104431 0.07599230181425747 3.5813241593839345e-13 4.2393967359984916e-13 0.0029051572067524335 0.004808497531677304 0.005692064675976233 7.882105475022904e-08 1.981910330212835e-24 -2.125442039408836e-24 3.5397478600131813e-06 3.763264677573319e-14 -4.035803653275127e-14 6.584790191221788e-05 4.66835527575743e-24 3.765993030881215e-24 3.5600572203368835e-06 8.864304425788202e-14 7.150892920357607e-14 2.1812945927013308e-09 1.1707062116601276e-24 1.4379003814662221e-24 2.6676060764045474e-05 3.7632646775733215e-14 -4.035803653275127e-14 0.001197986113004116 0.0007145712304728829</sparseX_slice>
          <sparseX_slice start="51" end="64">-0.0007663211146571222 0.022285449467296374 8.864304425788202e-14 7.150892920357607e-14 0.0012048595776106325 0.00168316009197264 0.0013578163618230398 1.044019899257955e-06 3.143718735617264e-14 3.8612201115397306e-14 0.00024984647963041857 0.0004220942620034621 0.0005184302383505946 0.0</sparseX_slice>
        </sparseX>
      </gpCoordinates>
      <gpCoordinates label="ostwald3" dimensions="64" signal_variance="0.5" signal_mean="0.0" sparsified="T" n_permutations="1" n_sparseX="3" covariance_type="2" zeta="4.0">
        <descriptor>soap cutoff=4.0 cutoff_transition_width=1.0 n_max=2 l_max=2 atom_sigma=0.3 Z=7 n_species=3 species_Z={1 6 7}</descriptor>
        <permutation i="1">1</permutation>
        <sparseX i="1" alpha="16.665311992168284" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="50">4.533782348444473e-21 5.9727350409789096e-24 3.813695587510492e-24 4.475121578896476e-12 1.6038694306214425e-13 1.024098629612316e-13 0.0022086098986176515 0.0021534499126721206 0.0013750153612266229 8.257386020942834e-15 6.032643448735224e-24 3.561877816601359e-24 5.763307092888554e-06 1.1454823993263803e-13 6.763317577343881e-14 7.51959607437441e-09 3.149329651346873e-24 2.297255928559172e-24 2.835463691852986e-12 1.14548239932638e-13 6.76331757734388e-14 0.0019790340387911744 0.0021750496914277537 0.0012842232947691287 3.651665707574805e-06 8.456952334381594e-14 6.168863230748732e-14 0.0008866608198092057 0.0011354804149418802 0.0008282680455100952 9.475651104906547e-11 1.8828175824500543e-23 1.1742972356617932e-23 0.06613604727226939 3.5751067010117327e-13 2.229763496647928e-13 0.00012203263366112112 1.3837482906579575e-23 1.2443102755746138e-23 0.04190419354135957 2.627470569935589e-13 2.3627047281743577e-13 0.9902103471367855 3.046690517113494e-23 3.7678205326731816e-23 7.665241663393805e-12 3.575106701011732e-13 2.2297634966479274e-13 0.005350015311782433 0.006788436672121448</sparseX_slice>
          <sparseX_slice start="51" end="64">0.004233889938590917 9.871718760819911e-06 2.627470569935589e-13 2.3627047281743577e-13 0.0033898015729792418 0.004989058806782746 0.004486319643996804 0.11328156700685446 8.181333595808881e-13 1.011779717493022e-12 0.006479791622373227 0.010984742137400631 0.01358475261564501 0.0</sparseX_slice>
        </sparseX>
        <sparseX i="2" alpha="10.261109654892628" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="50">5.834665581014095e-20 1.7457947723226135e-23 1.1413488617473661e-23 2.702526890031351e-11 4.688014533134298e-13 3.064884908624968e-13 0.006258843364655281 0.006294405451117098 0.004115095663536179 4.1068752340434274e-14 7.567811093046847e-24 4.207224744578174e-24 1.3450875910837447e-05 1.436981065129841e-13 7.988706668774062e-14 1.4453634020501805e-08 1.803555246728707e-24 1.3701767560070912e-24 7.609317546193601e-12 1.436981065129841e-13 7.988706668774061e-14 0.0024922107501969934 0.0027285493204751016 0.0015169010004031495 3.7872698494711696e-06 4.8431197882017377e-14 3.6793606252917794e-14 0.0004961870797464469 0.0006502658935847802 0.0004940127086376236 3.3917012559350076e-10 3.307594242437932e-23 1.9464096043416197e-23 0.11108531455263317 6.280482214841095e-13 3.6958556602919946e-13 0.00016880998627060497 1.0962558524970228e-23 1.0126355722560331e-23 0.03127752165085696 2.0815779929064912e-13 1.9227992418386235e-13 0.9858009212167832 3.346487325267684e-23 4.1401096599237675e-23 2.8816665086427835e-11 6.280482214841095e-13 3.695855660291992e-13 0.009438060913773647 0.011925421910839324</sparseX_slice>
          <sparseX_slice start="51" end="64">0.007017715608905808 1.4342480279158524e-05 2.0815779929064912e-13 1.9227992418386233e-13 0.002657409359297391 0.003952514306476081 0.0036510241450222348 0.11844871247318407 8.986383430930275e-13 1.1117511956271146e-12 0.00711609067540612 0.01206564963774943 0.014927028780695108 0.0</sparseX_slice>
        </sparseX>
        <sparseX i="3" alpha="-28.07797511649199" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="50">3.2206183978122613e-21 1.1252989544766068e-23 6.946806509929008e-24 5.172239735671191e-12 3.021785799993388e-13 1.8654386181997902e-13 0.004153249559374752 0.0040572282524197 0.0025046481669652155 6.9543864885818e-15 9.638631207394252e-24 5.820445401687408e-24 7.897383025153848e-06 1.8301897825542582e-13 1.1051900912975237e-13 7.508416934061793e-09 4.160962123818815e-24 3.243258343787352e-24 2.693103086284995e-12 1.8301897825542585e-13 1.1051900912975237e-13 0.0030582807891877473 0.00347517668027009 0.002098542385687732 4.112041917147638e-06 1.1173507457770778e-13 8.709180764790649e-14 0.0011259955911393491 0.0015002211651265627 0.0011693460950943698 7.968126760952173e-11 2.9944550137476234e-23 1.8565444650372605e-23 0.09048583815054907 5.685891339296165e-13 3.525219128793121e-13 0.00012166363556242204 1.8343823799211482e-23 1.7357397020571317e-23 0.047114538853970066 3.483137612375634e-13 3.295834231567769e-13 0.9856964755857301 4.051057264647177e-23 5.016312530321661e-23 7.447260842903184e-12 5.685891339296166e-13 3.525219128793122e-13 0.008457089846991003 0.010796408753465382</sparseX_slice>
          <sparseX_slice start="51" end="64">0.006693709814140931 1.1371064446030437e-05 3.483137612375634e-13 3.295834231567769e-13 0.004403472370169513 0.0066138051474673165 0.0062581522270303905 0.13028623453943827 1.087837793554564e-12 1.347039549992758e-12 0.00861041067453283 0.0146059533077068 0.018086149320608022 0.0</sparseX_slice>
        </sparseX>
      </gpCoordinates>
      <gpCoordinates label="ostwald4" dimensions="1" signal_variance="0.2" signal_mean="0.0" sparsified="T" n_permutations="1" n_sparseX="14" covariance_type="1">
        <theta>0.3</theta>
        <descriptor>distance_2b cutoff=3.0 cutoff_transition_width=1.5 Z1=1 Z2=1</descriptor>
        <permutation i="1">1</permutation>
        <sparseX i="1" alpha="-0.10373063949720751" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">0.8</sparseX_slice>
        </sparseX>
        <sparseX i="2" alpha="0.4117433877425696" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">0.98</sparseX_slice>
        </sparseX>
        <sparseX i="3" alpha="-0.9638566272395259" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.16</sparseX_slice>
        </sparseX>
        <sparseX i="4" alpha="1.756910312125303" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.3399999999999999</sparseX_slice>
        </sparseX>
        <sparseX i="5" alpha="-2.7804260713584785" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.5199999999999998</sparseX_slice>
        </sparseX>
        <sparseX i="6" alpha="4.044536135034638" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.6999999999999997</sparseX_slice>
        </sparseX>
        <sparseX i="7" alpha="-5.6032642520075076" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.8799999999999997</sparseX_slice>
        </sparseX>
        <sparseX i="8" alpha="7.551967832524782" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.0599999999999996</sparseX_slice>
        </sparseX>
        <sparseX i="9" alpha="-5.157475419292911" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.2399999999999993</sparseX_slice>
        </sparseX>
        <sparseX i="10" alpha="-0.772429025897253" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.4199999999999995</sparseX_slice>
        </sparseX>
        <sparseX i="11" alpha="7.3610249490071045" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.5999999999999996</sparseX_slice>
        </sparseX>
        <sparseX i="12" alpha="-7.5539266604813715" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.7799999999999994</sparseX_slice>
        </sparseX>
        <sparseX i="13" alpha="2.7392851711363093" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.959999999999999</sparseX_slice>
        </sparseX>
        <sparseX i="14" alpha="-0.5448957311661539" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">3.139999999999999</sparseX_slice>
        </sparseX>
      </gpCoordinates>
      <gpCoordinates label="ostwald5" dimensions="1" signal_variance="0.2" signal_mean="0.0" sparsified="T" n_permutations="1" n_sparseX="14" covariance_type="1">
        <theta>0.3</theta>
        <descriptor>distance_2b cutoff=3.0 cutoff_transition_width=1.5 Z1=1 Z2=6</descriptor>
        <permutation i="1">1</permutation>
        <sparseX i="1" alpha="0.7021677083090041" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">0.8</sparseX_slice>
        </sparseX>
        <sparseX i="2" alpha="-1.1826029355406988" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">0.98</sparseX_slice>
        </sparseX>
        <sparseX i="3" alpha="-1.555595993439339" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.16</sparseX_slice>
        </sparseX>
        <sparseX i="4" alpha="1.9680899221204244" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.3399999999999999</sparseX_slice>
        </sparseX>
        <sparseX i="5" alpha="-3.5774932809799926" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.5199999999999998</sparseX_slice>
        </sparseX>
        <sparseX i="6" alpha="4.3799675087001315" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.6999999999999997</sparseX_slice>
        </sparseX>
        <sparseX i="7" alpha="-3.7041353763974563" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.8799999999999997</sparseX_slice>
        </sparseX>
        <sparseX i="8" alpha="2.70575174125941" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.0599999999999996</sparseX_slice>
        </sparseX>
        <sparseX i="9" alpha="-1.4832580040559478" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.2399999999999993</sparseX_slice>
        </sparseX>
        <sparseX i="10" alpha="0.16697483786667683" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.4199999999999995</sparseX_slice>
        </sparseX>
        <sparseX i="11" alpha="-0.2724910695922288" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.5999999999999996</sparseX_slice>
        </sparseX>
        <sparseX i="12" alpha="-0.02402844848148275" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.7799999999999994</sparseX_slice>
        </sparseX>
        <sparseX i="13" alpha="0.040610495061856614" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.959999999999999</sparseX_slice>
        </sparseX>
        <sparseX i="14" alpha="-0.013656643214086871" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">3.139999999999999</sparseX_slice>
        </sparseX>
      </gpCoordinates>
      <gpCoordinates label="ostwald6" dimensions="1" signal_variance="0.2" signal_mean="0.0" sparsified="T" n_permutations="1" n_sparseX="14" covariance_type="1">
        <theta>0.3</theta>
        <descriptor>distance_2b cutoff=3.0 cutoff_transition_width=1.5 Z1=1 Z2=7</descriptor>
        <permutation i="1">1</permutation>
        <sparseX i="1" alpha="0.5263167491258947" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">0.8</sparseX_slice>
        </sparseX>
        <sparseX i="2" alpha="-2.144867838164627" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">0.98</sparseX_slice>
        </sparseX>
        <sparseX i="3" alpha="5.22005662097879" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.16</sparseX_slice>
        </sparseX>
        <sparseX i="4" alpha="-10.080226109216007" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.3399999999999999</sparseX_slice>
        </sparseX>
        <sparseX i="5" alpha="17.349783757983797" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.5199999999999998</sparseX_slice>
        </sparseX>
        <sparseX i="6" alpha="-27.817149500843804" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.6999999999999997</sparseX_slice>
        </sparseX>
        <sparseX i="7" alpha="28.78707104675424" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.8799999999999997</sparseX_slice>
        </sparseX>
        <sparseX i="8" alpha="-19.0069890910069" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.0599999999999996</sparseX_slice>
        </sparseX>
        <sparseX i="9" alpha="5.286626777758741" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.2399999999999993</sparseX_slice>
        </sparseX>
        <sparseX i="10" alpha="5.378412929577161" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.4199999999999995</sparseX_slice>
        </sparseX>
        <sparseX i="11" alpha="-7.21880348927579" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.5999999999999996</sparseX_slice>
        </sparseX>
        <sparseX i="12" alpha="4.352802753071838" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.7799999999999994</sparseX_slice>
        </sparseX>
        <sparseX i="13" alpha="-1.8915187752062868" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.959999999999999</sparseX_slice>
        </sparseX>
        <sparseX i="14" alpha="0.4766458615184113" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">3.139999999999999</sparseX_slice>
        </sparseX>
      </gpCoordinates>
      <gpCoordinates label="ostwald7" dimensions="1" signal_variance="0.2" signal_mean="0.0" sparsified="T" n_permutations="1" n_sparseX="14" covariance_type="1">
        <theta>0.3</theta>
        <descriptor>distance_2b cutoff=3.0 cutoff_transition_width=1.5 Z1=6 Z2=6</descriptor>
        <permutation i="1">1</permutation>
        <sparseX i="1" alpha="-0.2312836668154934" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">0.8</sparseX_slice>
        </sparseX>
        <sparseX i="2" alpha="1.0533923113331483" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">0.98</sparseX_slice>
        </sparseX>
        <sparseX i="3" alpha="-3.151602395149961" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.16</sparseX_slice>
        </sparseX>
        <sparseX i="4" alpha="1.66449997917071" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.3399999999999999</sparseX_slice>
        </sparseX>
        <sparseX i="5" alpha="0.6197073823477623" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.5199999999999998</sparseX_slice>
        </sparseX>
        <sparseX i="6" alpha="-1.0822202724536147" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.6999999999999997</sparseX_slice>
        </sparseX>
        <sparseX i="7" alpha="0.46664480767951577" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.8799999999999997</sparseX_slice>
        </sparseX>
        <sparseX i="8" alpha="0.34009122163525873" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.0599999999999996</sparseX_slice>
        </sparseX>
        <sparseX i="9" alpha="2.3470664483438597" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.2399999999999993</sparseX_slice>
        </sparseX>
        <sparseX i="10" alpha="-6.033873958819349" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.4199999999999995</sparseX_slice>
        </sparseX>
        <sparseX i="11" alpha="14.884387915976601" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.5999999999999996</sparseX_slice>
        </sparseX>
        <sparseX i="12" alpha="-13.676218976560735" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.7799999999999994</sparseX_slice>
        </sparseX>
        <sparseX i="13" alpha="4.337095639785735" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.959999999999999</sparseX_slice>
        </sparseX>
        <sparseX i="14" alpha="-0.7891362624108631" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">3.139999999999999</sparseX_slice>
        </sparseX>
      </gpCoordinates>
      <gpCoordinates label="ostwald8" dimensions="1" signal_variance="0.2" signal_mean="0.0" sparsified="T" n_permutations="1" n_sparseX="14" covariance_type="1">
        <theta>0.3</theta>
        <descriptor>distance_2b cutoff=3.0 cutoff_transition_width=1.5 Z1=6 Z2=7</descriptor>
        <permutation i="1">1</permutation>
        <sparseX i="1" alpha="0.10809939510477973" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">0.8</sparseX_slice>
        </sparseX>
        <sparseX i="2" alpha="-0.1347937060059623" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">0.98</sparseX_slice>
        </sparseX>
        <sparseX i="3" alpha="-4.427217281100642" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.16</sparseX_slice>
        </sparseX>
        <sparseX i="4" alpha="5.981799008647201" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.3399999999999999</sparseX_slice>
        </sparseX>
        <sparseX i="5" alpha="-5.080505047718924" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.5199999999999998</sparseX_slice>
        </sparseX>
        <sparseX i="6" alpha="1.6036697949872973" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.6999999999999997</sparseX_slice>
        </sparseX>
        <sparseX i="7" alpha="2.6660176147833603" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.8799999999999997</sparseX_slice>
        </sparseX>
        <sparseX i="8" alpha="-7.831268482121188" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.0599999999999996</sparseX_slice>
        </sparseX>
        <sparseX i="9" alpha="3.2920505967556375" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.2399999999999993</sparseX_slice>
        </sparseX>
        <sparseX i="10" alpha="5.1262417807072955" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.4199999999999995</sparseX_slice>
        </sparseX>
        <sparseX i="11" alpha="-4.879045664522378" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.5999999999999996</sparseX_slice>
        </sparseX>
        <sparseX i="12" alpha="2.1244714246562237" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.7799999999999994</sparseX_slice>
        </sparseX>
        <sparseX i="13" alpha="-0.8509249418831771" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.959999999999999</sparseX_slice>
        </sparseX>
        <sparseX i="14" alpha="0.20501781510835265" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">3.139999999999999</sparseX_slice>
        </sparseX>
      </gpCoordinates>
      <gpCoordinates label="ostwald9" dimensions="1" signal_variance="0.2" signal_mean="0.0" sparsified="T" n_permutations="1" n_sparseX="14" covariance_type="1">
        <theta>0.3</theta>
        <descriptor>distance_2b cutoff=3.0 cutoff_transition_width=1.5 Z1=7 Z2=7</descriptor>
        <permutation i="1">1</permutation>
        <sparseX i="1" alpha="0.01974892223988452" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">0.8</sparseX_slice>
        </sparseX>
        <sparseX i="2" alpha="-0.07831230614283288" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">0.98</sparseX_slice>
        </sparseX>
        <sparseX i="3" alpha="0.183054052162482" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.16</sparseX_slice>
        </sparseX>
        <sparseX i="4" alpha="-0.33294481115710556" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.3399999999999999</sparseX_slice>
        </sparseX>
        <sparseX i="5" alpha="0.5251930979270862" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.5199999999999998</sparseX_slice>
        </sparseX>
        <sparseX i="6" alpha="-0.7602366086207518" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.6999999999999997</sparseX_slice>
        </sparseX>
        <sparseX i="7" alpha="1.0458880074762646" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">1.8799999999999997</sparseX_slice>
        </sparseX>
        <sparseX i="8" alpha="-1.4051137656777137" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.0599999999999996</sparseX_slice>
        </sparseX>
        <sparseX i="9" alpha="1.9014901029861566" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.2399999999999993</sparseX_slice>
        </sparseX>
        <sparseX i="10" alpha="-2.7524663236451636" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.4199999999999995</sparseX_slice>
        </sparseX>
        <sparseX i="11" alpha="5.195640151055726" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.5999999999999996</sparseX_slice>
        </sparseX>
        <sparseX i="12" alpha="-2.9641992843138785" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.7799999999999994</sparseX_slice>
        </sparseX>
        <sparseX i="13" alpha="0.19100446790093253" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">2.959999999999999</sparseX_slice>
        </sparseX>
        <sparseX i="14" alpha="0.06655618996119163" sparseCutoff="1.0" sliced="T">
          <sparseX_slice start="1" end="1">3.139999999999999</sparseX_slice>
        </sparseX>
      </gpCoordinates>
    </gpSparse>
  </GAP_params>
</ostwald>
