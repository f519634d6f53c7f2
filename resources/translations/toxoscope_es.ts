<?xml version='1.0' encoding='utf-8'?>
<TS version="2.1" language="es">
  <context>
    <name>Toxoscope</name>
    <message>
      <source>&amp;Assays</source>
      <translation>&amp;Ensayos</translation>
    </message>
    <message>
      <source>&amp;File</source>
      <translation>&amp;Archivo</translation>
    </message>
    <message>
      <source>&amp;Help</source>
      <translation>Ay&amp;uda</translation>
    </message>
    <message>
      <source>&amp;Model</source>
      <translation>&amp;Modelo</translation>
    </message>
    <message>
      <source>&amp;Print…</source>
      <translation>Im&amp;primir…</translation>
    </message>
    <message>
      <source>&amp;Review</source>
      <translation>&amp;Revisión</translation>
    </message>
    <message>
      <source>&amp;Save as PDF…</source>
      <translation>&amp;Guardar como PDF…</translation>
    </message>
    <message>
      <source>&amp;Slide</source>
      <translation>&amp;Lámina</translation>
    </message>
    <message>
      <source>&amp;View</source>
      <translation>&amp;Ver</translation>
    </message>
    <message>
      <source>1 if undiluted; 10 for 1:10</source>
      <translation>1 si no está diluida; 10 para 1:10</translation>
    </message>
    <message>
      <source>95% interval</source>
      <translation>Intervalo del 95%</translation>
    </message>
    <message>
      <source>A PDF report for each slide</source>
      <translation>Un informe PDF por lámina</translation>
    </message>
    <message>
      <source>A crescent of 4–8 × 2–3 µm: blue cytoplasm, one purple nucleus</source>
      <translation>Media luna de 4–8 × 2–3 µm: citoplasma azul, un núcleo violeta</translation>
    </message>
    <message>
      <source>A factor below 1 means that the sample was concentrated. Was it?</source>
      <translation>Un factor menor que 1 indica que la muestra se concentró. ¿Fue así?</translation>
    </message>
    <message>
      <source>A known microscope</source>
      <translation>Un microscopio conocido</translation>
    </message>
    <message>
      <source>A map needs at least {count} objects.</source>
      <translation>El mapa necesita al menos {count} objetos.</translation>
    </message>
    <message>
      <source>A new slide</source>
      <translation>Una lámina nueva</translation>
    </message>
    <message>
      <source>A scale bar</source>
      <translation>Una barra de escala</translation>
    </message>
    <message>
      <source>A signed-off slide is locked until somebody reopens it.</source>
      <translation>Una lámina firmada queda bloqueada hasta que alguien la reabra.</translation>
    </message>
    <message>
      <source>About</source>
      <translation>Acerca de</translation>
    </message>
    <message>
      <source>Action</source>
      <translation>Acción</translation>
    </message>
    <message>
      <source>Adapter</source>
      <translation>Adaptador</translation>
    </message>
    <message>
      <source>Add a host cell</source>
      <translation>Añadir una célula hospedera</translation>
    </message>
    <message>
      <source>Add a tachyzoite</source>
      <translation>Añadir un taquizoíto</translation>
    </message>
    <message>
      <source>Add fields…</source>
      <translation>Añadir campos…</translation>
    </message>
    <message>
      <source>Added</source>
      <translation>Añadida</translation>
    </message>
    <message>
      <source>Address</source>
      <translation>Dirección</translation>
    </message>
    <message>
      <source>All</source>
      <translation>Todas</translation>
    </message>
    <message>
      <source>All files</source>
      <translation>Todos los archivos</translation>
    </message>
    <message>
      <source>All of this field is counted, although another field shows the same view.</source>
      <translation>Se cuenta todo este campo, aunque otro muestra la misma vista.</translation>
    </message>
    <message>
      <source>All slides</source>
      <translation>Todas las láminas</translation>
    </message>
    <message>
      <source>Also</source>
      <translation>Además</translation>
    </message>
    <message>
      <source>Amastigotes</source>
      <translation>Amastigotes</translation>
    </message>
    <message>
      <source>An empty casebook</source>
      <translation>Un registro de casos vacío</translation>
    </message>
    <message>
      <source>An export or backup is not finished. Quit anyway?</source>
      <translation>Hay una exportación o copia de seguridad sin terminar. ¿Salir de todos modos?</translation>
    </message>
    <message>
      <source>An unexpected error occurred: {error}.

Your earlier work is saved. The details are in the log (Help ▸ Show data folder).</source>
      <translation>Se produjo un error inesperado: {error}.

Su trabajo anterior está guardado. Los detalles están en el archivo de registro (Ayuda ▸ Mostrar la carpeta de datos).</translation>
    </message>
    <message>
      <source>Another organism was seen. Refer this slide for identification.</source>
      <translation>Se observó otro organismo. Remita esta lámina para su identificación.</translation>
    </message>
    <message>
      <source>Another program is using it.</source>
      <translation>Otro programa lo está usando.</translation>
    </message>
    <message>
      <source>Another size…</source>
      <translation>Otro tamaño…</translation>
    </message>
    <message>
      <source>As printed on each part. Not for cropped images or phones.</source>
      <translation>Como figura en cada pieza. No sirve para imágenes recortadas ni teléfonos.</translation>
    </message>
    <message>
      <source>At ×400 to ×1000, one pixel usually covers 0.05 to 0.5 µm of the specimen.</source>
      <translation>Entre ×400 y ×1000, un píxel suele abarcar de 0.05 a 0.5 µm de la muestra.</translation>
    </message>
    <message>
      <source>Audit trail of {sample_id}</source>
      <translation>Historial de cambios de {sample_id}</translation>
    </message>
    <message>
      <source>Audit trail…</source>
      <translation>Historial de cambios…</translation>
    </message>
    <message>
      <source>Automatic</source>
      <translation>Automático</translation>
    </message>
    <message>
      <source>Back</source>
      <translation>Atrás</translation>
    </message>
    <message>
      <source>Back up</source>
      <translation>Copia de seguridad</translation>
    </message>
    <message>
      <source>Back up casebook…</source>
      <translation>Crear copia de seguridad…</translation>
    </message>
    <message>
      <source>Backed up to {path}</source>
      <translation>Copia guardada en {path}</translation>
    </message>
    <message>
      <source>Backing up {name}…</source>
      <translation>Copiando {name}…</translation>
    </message>
    <message>
      <source>Blood|Bone marrow|Bronchoalveolar lavage|Cerebrospinal fluid|Peritoneal exudate|Cell culture</source>
      <translation>Sangre|Médula ósea|Lavado broncoalveolar|Líquido cefalorraquídeo|Exudado peritoneal|Cultivo celular</translation>
    </message>
    <message>
      <source>Blurred, blank or overlapping</source>
      <translation>Borroso, vacío o superpuesto</translation>
    </message>
    <message>
      <source>Boxes to train or evaluate with (Keras R-CNN JSON)</source>
      <translation>Recuadros para entrenar o evaluar (JSON de Keras R-CNN)</translation>
    </message>
    <message>
      <source>Brightness</source>
      <translation>Brillo</translation>
    </message>
    <message>
      <source>Brightness and contrast</source>
      <translation>Brillo y contraste</translation>
    </message>
    <message>
      <source>CPU only</source>
      <translation>Solo CPU</translation>
    </message>
    <message>
      <source>Chamber</source>
      <translation>Cámara de recuento</translation>
    </message>
    <message>
      <source>Chamber depth</source>
      <translation>Profundidad de la cámara</translation>
    </message>
    <message>
      <source>Change the counting chamber</source>
      <translation>Cambiar la cámara de recuento</translation>
    </message>
    <message>
      <source>Change the pixel size</source>
      <translation>Cambiar el tamaño de píxel</translation>
    </message>
    <message>
      <source>Change the plane or channel</source>
      <translation>Cambiar el plano o el canal</translation>
    </message>
    <message>
      <source>Change the threshold</source>
      <translation>Cambiar el umbral</translation>
    </message>
    <message>
      <source>Channel</source>
      <translation>Canal</translation>
    </message>
    <message>
      <source>Choose an entry under “{name}”.</source>
      <translation>Elija una opción en «{name}».</translation>
    </message>
    <message>
      <source>Choose automatically</source>
      <translation>Elegir automáticamente</translation>
    </message>
    <message>
      <source>Choose squares</source>
      <translation>Elegir cuadros</translation>
    </message>
    <message>
      <source>Choose the folder that the camera saves to</source>
      <translation>Elija la carpeta donde guarda la cámara</translation>
    </message>
    <message>
      <source>Choose the folder to export into.</source>
      <translation>Elija la carpeta de destino.</translation>
    </message>
    <message>
      <source>Choose…</source>
      <translation>Elegir…</translation>
    </message>
    <message>
      <source>Click a missed tachyzoite to add it. Esc ends this tool.</source>
      <translation>Haga clic en un taquizoíto omitido para añadirlo. Esc cierra esta herramienta.</translation>
    </message>
    <message>
      <source>Click a point to inspect it. Draw around points to open them in the gallery.</source>
      <translation>Haga clic en un punto para examinarlo. Rodee varios para abrirlos en la galería.</translation>
    </message>
    <message>
      <source>Click an object to select it, then classify it with the buttons or their keys.</source>
      <translation>Haga clic en un objeto para seleccionarlo y clasifíquelo con los botones o sus teclas.</translation>
    </message>
    <message>
      <source>Click an object, or a tile of the gallery, to see what made its score.</source>
      <translation>Haga clic en un objeto, o en una miniatura de la galería, para ver de dónde sale su puntuación.</translation>
    </message>
    <message>
      <source>Click at the centre of the view</source>
      <translation>Hacer clic en el centro de la vista</translation>
    </message>
    <message>
      <source>Click both ends of the scale bar, or of a span on the stage micrometer. Esc cancels.</source>
      <translation>Haga clic en ambos extremos de la barra de escala o de un tramo del micrómetro de platina. Esc cancela.</translation>
    </message>
    <message>
      <source>Click both ends of what you want to measure. Esc ends this tool.</source>
      <translation>Haga clic en ambos extremos de lo que quiere medir. Esc cierra esta herramienta.</translation>
    </message>
    <message>
      <source>Click parasites to pick them. Then use a button above, or click the nucleus of their host cell.</source>
      <translation>Haga clic en los parásitos para elegirlos. Luego use un botón de arriba o haga clic en el núcleo de su célula hospedera.</translation>
    </message>
    <message>
      <source>Click the cell from which pseudotime should start.</source>
      <translation>Haga clic en la célula donde debe empezar el pseudotiempo.</translation>
    </message>
    <message>
      <source>Click the nucleus of a missed host cell to add it. Esc ends this tool.</source>
      <translation>Haga clic en el núcleo de una célula hospedera omitida para añadirla. Esc cierra esta herramienta.</translation>
    </message>
    <message>
      <source>Click the squares to count. With none chosen, all complete squares of the field count.</source>
      <translation>Haga clic en los cuadros que se cuentan. Si no elige ninguno, cuentan todos los cuadros completos del campo.</translation>
    </message>
    <message>
      <source>Click two corners to exclude a region from the counts and the area. Click a region to restore it.</source>
      <translation>Haga clic en dos esquinas para excluir una región del recuento y del área. Haga clic en una región para restaurarla.</translation>
    </message>
    <message>
      <source>Close</source>
      <translation>Cerrar</translation>
    </message>
    <message>
      <source>Collected</source>
      <translation>Toma de la muestra</translation>
    </message>
    <message>
      <source>Collected on</source>
      <translation>Fecha de toma</translation>
    </message>
    <message>
      <source>Colour by class</source>
      <translation>Color por clase</translation>
    </message>
    <message>
      <source>Colour by pseudotime</source>
      <translation>Color por pseudotiempo</translation>
    </message>
    <message>
      <source>Colour by score</source>
      <translation>Color por puntuación</translation>
    </message>
    <message>
      <source>Colours</source>
      <translation>Colores</translation>
    </message>
    <message>
      <source>Commas, with decimal points (1.5)</source>
      <translation>Comas, con punto decimal (1.5)</translation>
    </message>
    <message>
      <source>Compare groups</source>
      <translation>Comparar grupos</translation>
    </message>
    <message>
      <source>Compare groups…</source>
      <translation>Comparar grupos…</translation>
    </message>
    <message>
      <source>Computing pseudotime…</source>
      <translation>Calculando el pseudotiempo…</translation>
    </message>
    <message>
      <source>Computing the map…</source>
      <translation>Calculando el mapa…</translation>
    </message>
    <message>
      <source>Concentrated {factor}×</source>
      <translation>Concentrada {factor}×</translation>
    </message>
    <message>
      <source>Confirm</source>
      <translation>Confirmar</translation>
    </message>
    <message>
      <source>Continue</source>
      <translation>Continuar</translation>
    </message>
    <message>
      <source>Continue with</source>
      <translation>Continuar con</translation>
    </message>
    <message>
      <source>Contrast</source>
      <translation>Contraste</translation>
    </message>
    <message>
      <source>Control</source>
      <translation>Control</translation>
    </message>
    <message>
      <source>Control: known to be free of parasites</source>
      <translation>Control: se sabe que no tiene parásitos</translation>
    </message>
    <message>
      <source>Corrected by sample</source>
      <translation>Corregido por muestreo</translation>
    </message>
    <message>
      <source>Corrected count: {count:,.0f} (95% interval {lower:,.0f} to {upper:,.0f}), from a random {size} of {total:,} objects to review.</source>
      <translation>Recuento corregido: {count:,.0f} (intervalo del 95%: {lower:,.0f} a {upper:,.0f}), con {size} al azar de {total:,} objetos por revisar.</translation>
    </message>
    <message>
      <source>Count</source>
      <translation>Recuento</translation>
    </message>
    <message>
      <source>Count before review</source>
      <translation>Recuento antes de la revisión</translation>
    </message>
    <message>
      <source>Count each view once</source>
      <translation>Contar cada vista una vez</translation>
    </message>
    <message>
      <source>Count the whole field</source>
      <translation>Contar todo el campo</translation>
    </message>
    <message>
      <source>Counting chamber</source>
      <translation>Cámara de recuento</translation>
    </message>
    <message>
      <source>Counting chamber of {count} slides</source>
      <translation>Cámara de recuento de {count} láminas</translation>
    </message>
    <message>
      <source>Counting chambers are 10 to 1000 µm deep, and their engraving is in mm. How deep is yours?</source>
      <translation>Las cámaras de recuento tienen de 10 a 1000 µm de profundidad, y vienen grabadas en mm. ¿Qué profundidad tiene la suya?</translation>
    </message>
    <message>
      <source>Counting chamber…</source>
      <translation>Cámara de recuento…</translation>
    </message>
    <message>
      <source>Counts</source>
      <translation>Recuentos</translation>
    </message>
    <message>
      <source>Crop</source>
      <translation>Recorte</translation>
    </message>
    <message>
      <source>Current model</source>
      <translation>Modelo actual</translation>
    </message>
    <message>
      <source>Custom</source>
      <translation>Personalizada</translation>
    </message>
    <message>
      <source>Dark</source>
      <translation>Oscuro</translation>
    </message>
    <message>
      <source>Date</source>
      <translation>Fecha</translation>
    </message>
    <message>
      <source>Delete</source>
      <translation>Eliminar</translation>
    </message>
    <message>
      <source>Delete the model “{name}”?</source>
      <translation>¿Eliminar el modelo «{name}»?</translation>
    </message>
    <message>
      <source>Delete {count} slides with their results and corrections? This cannot be undone. Your image files are not changed.</source>
      <translation>¿Eliminar {count} láminas con sus resultados y correcciones? No se puede deshacer. Sus archivos de imagen no se modifican.</translation>
    </message>
    <message>
      <source>Delete “{sample_id}” with its results and corrections? This cannot be undone. Your image files are not changed.</source>
      <translation>¿Eliminar «{sample_id}» con sus resultados y correcciones? No se puede deshacer. Sus archivos de imagen no se modifican.</translation>
    </message>
    <message>
      <source>Deleted {count} slide</source>
      <translation>Se eliminó {count} lámina</translation>
    </message>
    <message>
      <source>Deleted {count} slides</source>
      <translation>Se eliminaron {count} láminas</translation>
    </message>
    <message>
      <source>Delete…</source>
      <translation>Eliminar…</translation>
    </message>
    <message>
      <source>Deleting…</source>
      <translation>Eliminando…</translation>
    </message>
    <message>
      <source>Detail</source>
      <translation>Detalle</translation>
    </message>
    <message>
      <source>Details</source>
      <translation>Detalles</translation>
    </message>
    <message>
      <source>Details of {count} slides</source>
      <translation>Detalles de {count} láminas</translation>
    </message>
    <message>
      <source>Details…</source>
      <translation>Detalles…</translation>
    </message>
    <message>
      <source>Detector</source>
      <translation>Detector</translation>
    </message>
    <message>
      <source>Device</source>
      <translation>Dispositivo</translation>
    </message>
    <message>
      <source>Diluted 1:{factor}</source>
      <translation>Diluida 1:{factor}</translation>
    </message>
    <message>
      <source>Dilution</source>
      <translation>Dilución</translation>
    </message>
    <message>
      <source>Dismiss</source>
      <translation>Descartar</translation>
    </message>
    <message>
      <source>Drag, or arrow keys</source>
      <translation>Arrastrar, o flechas</translation>
    </message>
    <message>
      <source>Drop micrographs or folders here</source>
      <translation>Suelte aquí micrografías o carpetas</translation>
    </message>
    <message>
      <source>Each dot is a replicate. Click one to open its slide.</source>
      <translation>Cada punto es una réplica. Haga clic en uno para abrir su lámina.</translation>
    </message>
    <message>
      <source>Each field with its outlines</source>
      <translation>Cada campo con sus contornos</translation>
    </message>
    <message>
      <source>Edit a field</source>
      <translation>Editar un campo</translation>
    </message>
    <message>
      <source>Edit details</source>
      <translation>Editar los detalles</translation>
    </message>
    <message>
      <source>Edit vacuoles</source>
      <translation>Editar vacuolas</translation>
    </message>
    <message>
      <source>Enter</source>
      <translation>Intro</translation>
    </message>
    <message>
      <source>Enter a sample ID.</source>
      <translation>Escriba un ID de muestra.</translation>
    </message>
    <message>
      <source>Enter both the MOI and the host cells.</source>
      <translation>Escriba tanto la MOI como las células hospederas.</translation>
    </message>
    <message>
      <source>Enter the date as year-month-day, such as {example}.</source>
      <translation>Escriba la fecha como año-mes-día, por ejemplo {example}.</translation>
    </message>
    <message>
      <source>Enter the depth of the chamber.</source>
      <translation>Escriba la profundidad de la cámara.</translation>
    </message>
    <message>
      <source>Enter your name.</source>
      <translation>Escriba su nombre.</translation>
    </message>
    <message>
      <source>Errors on rendered fields of other looks</source>
      <translation>Errores en campos simulados de otro aspecto</translation>
    </message>
    <message>
      <source>Errors on rendered fields that look like yours</source>
      <translation>Errores en campos simulados parecidos a los suyos</translation>
    </message>
    <message>
      <source>Every slide was found in the sheet.</source>
      <translation>Todas las láminas están en la hoja.</translation>
    </message>
    <message>
      <source>Exclude a region</source>
      <translation>Excluir una región</translation>
    </message>
    <message>
      <source>Excluded in review</source>
      <translation>Excluido en la revisión</translation>
    </message>
    <message>
      <source>Explore</source>
      <translation>Explorar</translation>
    </message>
    <message>
      <source>Export</source>
      <translation>Exportar</translation>
    </message>
    <message>
      <source>Export a model</source>
      <translation>Exportar un modelo</translation>
    </message>
    <message>
      <source>Export into</source>
      <translation>Exportar a</translation>
    </message>
    <message>
      <source>Exported to {directory}</source>
      <translation>Exportado a {directory}</translation>
    </message>
    <message>
      <source>Exporting {name}…</source>
      <translation>Exportando {name}…</translation>
    </message>
    <message>
      <source>Export…</source>
      <translation>Exportar…</translation>
    </message>
    <message>
      <source>FCGAN</source>
      <translation>FCGAN</translation>
    </message>
    <message>
      <source>FCGAN memberships, one input to the score: tachyzoite {parasite:.2f}, host {host:.2f}, other {other:.2f}</source>
      <translation>Pertenencias de la FCGAN, una de las entradas de la puntuación: taquizoíto {parasite:.2f}, hospedera {host:.2f}, otro {other:.2f}</translation>
    </message>
    <message>
      <source>FCGAN translation</source>
      <translation>Traducción de la FCGAN</translation>
    </message>
    <message>
      <source>False alarms on held-out controls</source>
      <translation>Falsas alarmas en controles reservados</translation>
    </message>
    <message>
      <source>False alarms on the controls that it learned from</source>
      <translation>Falsas alarmas en los controles con los que aprendió</translation>
    </message>
    <message>
      <source>Field</source>
      <translation>Campo</translation>
    </message>
    <message>
      <source>Fields</source>
      <translation>Campos</translation>
    </message>
    <message>
      <source>Fields assessed</source>
      <translation>Campos evaluados</translation>
    </message>
    <message>
      <source>Fields not yet screened: {count:,}</source>
      <translation>Campos sin analizar: {count:,}</translation>
    </message>
    <message>
      <source>Fields that are already screened keep their results until you choose Slide ▸ Screen again.</source>
      <translation>Los campos ya analizados conservan sus resultados hasta que elija Lámina ▸ Analizar de nuevo.</translation>
    </message>
    <message>
      <source>Find a slide</source>
      <translation>Buscar una lámina</translation>
    </message>
    <message>
      <source>Find in this page</source>
      <translation>Buscar en esta página</translation>
    </message>
    <message>
      <source>Findings</source>
      <translation>Hallazgos</translation>
    </message>
    <message>
      <source>Finish the review, or tick “Sign off anyway”.</source>
      <translation>Termine la revisión o marque «Firmar de todos modos».</translation>
    </message>
    <message>
      <source>First choose to count squares, in Assays ▸ Counting chamber.</source>
      <translation>Primero elija contar cuadros, en Ensayos ▸ Cámara de recuento.</translation>
    </message>
    <message>
      <source>First layer</source>
      <translation>Primera capa</translation>
    </message>
    <message>
      <source>Focal plane</source>
      <translation>Plano focal</translation>
    </message>
    <message>
      <source>Folder</source>
      <translation>Carpeta</translation>
    </message>
    <message>
      <source>Forget</source>
      <translation>Olvidar</translation>
    </message>
    <message>
      <source>Found</source>
      <translation>Encontrados</translation>
    </message>
    <message>
      <source>Found {found} of {total} moved or changed images.</source>
      <translation>Se encontraron {found} de {total} imágenes movidas o modificadas.</translation>
    </message>
    <message>
      <source>Free / intracellular</source>
      <translation>Libres / intracelulares</translation>
    </message>
    <message>
      <source>From the map</source>
      <translation>Del mapa</translation>
    </message>
    <message>
      <source>Gallery</source>
      <translation>Galería</translation>
    </message>
    <message>
      <source>Gallery or field</source>
      <translation>Galería o campo</translation>
    </message>
    <message>
      <source>Granules, but no nucleus</source>
      <translation>Gránulos, pero sin núcleo</translation>
    </message>
    <message>
      <source>Group</source>
      <translation>Grupo</translation>
    </message>
    <message>
      <source>Group of the selected rows</source>
      <translation>Grupo de las filas seleccionadas</translation>
    </message>
    <message>
      <source>Groups and replicates</source>
      <translation>Grupos y réplicas</translation>
    </message>
    <message>
      <source>Groups and replicates…</source>
      <translation>Grupos y réplicas…</translation>
    </message>
    <message>
      <source>Held-out corrections contradicted</source>
      <translation>Correcciones reservadas que contradice</translation>
    </message>
    <message>
      <source>Host cells</source>
      <translation>Células hospederas</translation>
    </message>
    <message>
      <source>Host species</source>
      <translation>Especie hospedera</translation>
    </message>
    <message>
      <source>How large is one pixel on this slide? It is screened again; your corrections are kept.</source>
      <translation>¿Cuánto mide un píxel en esta lámina? Se analizará de nuevo; sus correcciones se conservan.</translation>
    </message>
    <message>
      <source>Human|Mouse|Cat|Dog|Sheep|Pig</source>
      <translation>Humano|Ratón|Gato|Perro|Oveja|Cerdo</translation>
    </message>
    <message>
      <source>Icons: Lucide (ISC licence).</source>
      <translation>Iconos: Lucide (licencia ISC).</translation>
    </message>
    <message>
      <source>Images</source>
      <translation>Imágenes</translation>
    </message>
    <message>
      <source>Images that are damaged or missing in the backup: {count}, such as {name}. Their counts are kept.</source>
      <translation>Imágenes dañadas o ausentes en la copia: {count}, como {name}. Sus recuentos se conservan.</translation>
    </message>
    <message>
      <source>Import a model</source>
      <translation>Importar un modelo</translation>
    </message>
    <message>
      <source>Import…</source>
      <translation>Importar…</translation>
    </message>
    <message>
      <source>In counted squares</source>
      <translation>En los cuadros contados</translation>
    </message>
    <message>
      <source>In pairs and clumps, each with its own nucleus</source>
      <translation>En parejas y grupos, cada uno con su núcleo</translation>
    </message>
    <message>
      <source>In the sheet, but not among the slides: {names}.</source>
      <translation>Están en la hoja, pero no entre las láminas: {names}.</translation>
    </message>
    <message>
      <source>Infection rate</source>
      <translation>Tasa de infección</translation>
    </message>
    <message>
      <source>Its folder is missing or read-only.</source>
      <translation>Su carpeta no existe o es de solo lectura.</translation>
    </message>
    <message>
      <source>Its pictures and boxes were left out.</source>
      <translation>Se omitieron sus imágenes y recuadros.</translation>
    </message>
    <message>
      <source>Its pictures were left out.</source>
      <translation>Se omitieron sus imágenes.</translation>
    </message>
    <message>
      <source>Keep earlier results</source>
      <translation>Conservar resultados anteriores</translation>
    </message>
    <message>
      <source>Keep the current model</source>
      <translation>Conservar el modelo actual</translation>
    </message>
    <message>
      <source>Keep the earlier results</source>
      <translation>Conservar los resultados anteriores</translation>
    </message>
    <message>
      <source>Keep {size:.3g} µm</source>
      <translation>Conservar {size:.3g} µm</translation>
    </message>
    <message>
      <source>Known to be free of parasites</source>
      <translation>Se sabe que no tiene parásitos</translation>
    </message>
    <message>
      <source>Lab name</source>
      <translation>Nombre del laboratorio</translation>
    </message>
    <message>
      <source>Lab name and logo</source>
      <translation>Nombre y logotipo del laboratorio</translation>
    </message>
    <message>
      <source>Lab name and logo…</source>
      <translation>Nombre y logotipo del laboratorio…</translation>
    </message>
    <message>
      <source>Label masks</source>
      <translation>Máscaras de etiquetas</translation>
    </message>
    <message>
      <source>Language</source>
      <translation>Idioma</translation>
    </message>
    <message>
      <source>Large</source>
      <translation>Grande</translation>
    </message>
    <message>
      <source>Laying out {count:,} objects…</source>
      <translation>Distribuyendo {count:,} objetos…</translation>
    </message>
    <message>
      <source>Learn from my slides</source>
      <translation>Aprender de mis láminas</translation>
    </message>
    <message>
      <source>Learn from my slides…</source>
      <translation>Aprender de mis láminas…</translation>
    </message>
    <message>
      <source>Learning has finished. Choose Model ▸ Learn from my slides to see the result.</source>
      <translation>El aprendizaje terminó. Elija Modelo ▸ Aprender de mis láminas para ver el resultado.</translation>
    </message>
    <message>
      <source>Learning has finished: see the result…</source>
      <translation>El aprendizaje terminó: ver el resultado…</translation>
    </message>
    <message>
      <source>Learning is not finished, and its model will be lost. Quit anyway?</source>
      <translation>El aprendizaje no ha terminado y su modelo se perderá. ¿Salir de todos modos?</translation>
    </message>
    <message>
      <source>Learning progress</source>
      <translation>Progreso del aprendizaje</translation>
    </message>
    <message>
      <source>Learning: about {minutes} min left…</source>
      <translation>Aprendiendo: faltan unos {minutes} min…</translation>
    </message>
    <message>
      <source>Learning: preparing…</source>
      <translation>Aprendiendo: preparando…</translation>
    </message>
    <message>
      <source>Leave out the table of objects (much faster for many slides)</source>
      <translation>Omitir la tabla de objetos (mucho más rápido con muchas láminas)</translation>
    </message>
    <message>
      <source>Light</source>
      <translation>Claro</translation>
    </message>
    <message>
      <source>Loading the model…</source>
      <translation>Cargando el modelo…</translation>
    </message>
    <message>
      <source>Locate moved images…</source>
      <translation>Localizar imágenes movidas…</translation>
    </message>
    <message>
      <source>Locate…</source>
      <translation>Localizar…</translation>
    </message>
    <message>
      <source>Logo</source>
      <translation>Logotipo</translation>
    </message>
    <message>
      <source>Looking for the images…</source>
      <translation>Buscando las imágenes…</translation>
    </message>
    <message>
      <source>MOI</source>
      <translation>MOI</translation>
    </message>
    <message>
      <source>MOI {moi:g}, {count} cells</source>
      <translation>MOI {moi:g}, {count} células</translation>
    </message>
    <message>
      <source>Malaria gametocyte</source>
      <translation>Gametocito de malaria</translation>
    </message>
    <message>
      <source>Map of the objects</source>
      <translation>Mapa de los objetos</translation>
    </message>
    <message>
      <source>Map of the slide</source>
      <translation>Mapa de la lámina</translation>
    </message>
    <message>
      <source>Mean of replicates</source>
      <translation>Media de las réplicas</translation>
    </message>
    <message>
      <source>Measure</source>
      <translation>Medida</translation>
    </message>
    <message>
      <source>Medium</source>
      <translation>Mediano</translation>
    </message>
    <message>
      <source>Merge vacuoles</source>
      <translation>Unir vacuolas</translation>
    </message>
    <message>
      <source>Method</source>
      <translation>Método</translation>
    </message>
    <message>
      <source>Microscope</source>
      <translation>Microscopio</translation>
    </message>
    <message>
      <source>Microscopy report</source>
      <translation>Informe de microscopía</translation>
    </message>
    <message>
      <source>Model</source>
      <translation>Modelo</translation>
    </message>
    <message>
      <source>Models</source>
      <translation>Modelos</translation>
    </message>
    <message>
      <source>Models…</source>
      <translation>Modelos…</translation>
    </message>
    <message>
      <source>Most of the picture is pure white: it is overexposed, or no micrograph. Lower the exposure.</source>
      <translation>Casi toda la imagen es blanca: está sobreexpuesta o no es una micrografía. Reduzca la exposición.</translation>
    </message>
    <message>
      <source>Move</source>
      <translation>Mover</translation>
    </message>
    <message>
      <source>Move fields…</source>
      <translation>Mover campos…</translation>
    </message>
    <message>
      <source>Move {count} field</source>
      <translation>Mover {count} campo</translation>
    </message>
    <message>
      <source>Move {count} fields</source>
      <translation>Mover {count} campos</translation>
    </message>
    <message>
      <source>Name of the new model</source>
      <translation>Nombre del modelo nuevo</translation>
    </message>
    <message>
      <source>Needs attention</source>
      <translation>Requieren atención</translation>
    </message>
    <message>
      <source>Needs review</source>
      <translation>Requiere revisión</translation>
    </message>
    <message>
      <source>New model</source>
      <translation>Modelo nuevo</translation>
    </message>
    <message>
      <source>Next field</source>
      <translation>Campo siguiente</translation>
    </message>
    <message>
      <source>Next field with findings</source>
      <translation>Siguiente campo con hallazgos</translation>
    </message>
    <message>
      <source>Next sample</source>
      <translation>Muestra siguiente</translation>
    </message>
    <message>
      <source>Next slide</source>
      <translation>Siguiente</translation>
    </message>
    <message>
      <source>Next slide needing attention</source>
      <translation>Siguiente lámina que requiere atención</translation>
    </message>
    <message>
      <source>Next tachyzoite</source>
      <translation>Taquizoíto siguiente</translation>
    </message>
    <message>
      <source>Next: compare the pictures below. If the new outlines are right, use the new model.</source>
      <translation>Siguiente paso: compare las imágenes de abajo. Si los contornos nuevos son correctos, use el modelo nuevo.</translation>
    </message>
    <message>
      <source>Next: keep the current model. Add a control slide, correct some fields, and try again.</source>
      <translation>Siguiente paso: conserve el modelo actual. Añada una lámina de control, corrija algunos campos e inténtelo de nuevo.</translation>
    </message>
    <message>
      <source>No Toxoplasma tachyzoites found</source>
      <translation>No se encontraron taquizoítos de Toxoplasma</translation>
    </message>
    <message>
      <source>No complete square of the grid was found there.</source>
      <translation>Allí no se encontró ningún cuadro completo de la cuadrícula.</translation>
    </message>
    <message>
      <source>No count</source>
      <translation>Sin recuento</translation>
    </message>
    <message>
      <source>No field could be examined</source>
      <translation>No se pudo examinar ningún campo</translation>
    </message>
    <message>
      <source>No field of this slide has findings.</source>
      <translation>Ningún campo de esta lámina tiene hallazgos.</translation>
    </message>
    <message>
      <source>No model is loaded</source>
      <translation>No hay ningún modelo cargado</translation>
    </message>
    <message>
      <source>No object selected</source>
      <translation>Ningún objeto seleccionado</translation>
    </message>
    <message>
      <source>No other slide needs attention.</source>
      <translation>Ninguna otra lámina requiere atención.</translation>
    </message>
    <message>
      <source>No parasites found</source>
      <translation>No se encontraron parásitos</translation>
    </message>
    <message>
      <source>No slide has a group. Drop folders named like DMSO/rep1, or use Assays ▸ Groups and replicates.</source>
      <translation>Ninguna lámina tiene grupo. Suelte carpetas con nombres como DMSO/rep1, o use Ensayos ▸ Grupos y réplicas.</translation>
    </message>
    <message>
      <source>None</source>
      <translation>Ninguna</translation>
    </message>
    <message>
      <source>None found</source>
      <translation>No encontrados</translation>
    </message>
    <message>
      <source>Not assessable</source>
      <translation>No evaluable</translation>
    </message>
    <message>
      <source>Not examined</source>
      <translation>Sin examinar</translation>
    </message>
    <message>
      <source>Not in the sheet: {names}.</source>
      <translation>No están en la hoja: {names}.</translation>
    </message>
    <message>
      <source>Not signed off</source>
      <translation>Sin firmar</translation>
    </message>
    <message>
      <source>Not yet screened</source>
      <translation>Aún sin analizar</translation>
    </message>
    <message>
      <source>Notes</source>
      <translation>Notas</translation>
    </message>
    <message>
      <source>Nucleated cell</source>
      <translation>Célula nucleada</translation>
    </message>
    <message>
      <source>Nucleated cells infected</source>
      <translation>Células nucleadas infectadas</translation>
    </message>
    <message>
      <source>Number replicates</source>
      <translation>Numerar las réplicas</translation>
    </message>
    <message>
      <source>OK</source>
      <translation>Aceptar</translation>
    </message>
    <message>
      <source>Objective</source>
      <translation>Objetivo</translation>
    </message>
    <message>
      <source>Objective and camera</source>
      <translation>Objetivo y cámara</translation>
    </message>
    <message>
      <source>Objects reviewed</source>
      <translation>Objetos revisados</translation>
    </message>
    <message>
      <source>Objects shown</source>
      <translation>Objetos mostrados</translation>
    </message>
    <message>
      <source>Objects still to review: {count:,}</source>
      <translation>Objetos aún por revisar: {count:,}</translation>
    </message>
    <message>
      <source>Occlusion</source>
      <translation>Oclusión</translation>
    </message>
    <message>
      <source>Only Toxoplasma gondii tachyzoites are looked for. Other organisms, and tissue cysts, are not.</source>
      <translation>Solo se buscan taquizoítos de Toxoplasma gondii. No se buscan otros organismos ni quistes tisulares.</translation>
    </message>
    <message>
      <source>Only the classes of the lab's own model were looked for. Other organisms are not looked for.</source>
      <translation>Solo se buscaron las clases del modelo propio del laboratorio. No se buscan otros organismos.</translation>
    </message>
    <message>
      <source>Only what you change is applied to all of them.</source>
      <translation>Solo lo que cambie se aplica a todas.</translation>
    </message>
    <message>
      <source>Open a backup</source>
      <translation>Abrir una copia de seguridad</translation>
    </message>
    <message>
      <source>Open a backup…</source>
      <translation>Abrir una copia de seguridad…</translation>
    </message>
    <message>
      <source>Open fields</source>
      <translation>Abrir campos</translation>
    </message>
    <message>
      <source>Open folder…</source>
      <translation>Abrir carpeta…</translation>
    </message>
    <message>
      <source>Open the folder of one or more slides</source>
      <translation>Abrir la carpeta de una o más láminas</translation>
    </message>
    <message>
      <source>Opening the backup…</source>
      <translation>Abriendo la copia de seguridad…</translation>
    </message>
    <message>
      <source>Opening…</source>
      <translation>Abriendo…</translation>
    </message>
    <message>
      <source>Open…</source>
      <translation>Abrir…</translation>
    </message>
    <message>
      <source>Other</source>
      <translation>Otro</translation>
    </message>
    <message>
      <source>Other objects nearby</source>
      <translation>Otros objetos cercanos</translation>
    </message>
    <message>
      <source>Other organism, refer</source>
      <translation>Otro organismo, remitir</translation>
    </message>
    <message>
      <source>Our slides {date}</source>
      <translation>Nuestras láminas {date}</translation>
    </message>
    <message>
      <source>Outlines</source>
      <translation>Contornos</translation>
    </message>
    <message>
      <source>Outlines for ImageJ (ROI sets)</source>
      <translation>Contornos para ImageJ (conjuntos de ROI)</translation>
    </message>
    <message>
      <source>Outlines for QuPath (GeoJSON)</source>
      <translation>Contornos para QuPath (GeoJSON)</translation>
    </message>
    <message>
      <source>Oval, with a dark rod beside the nucleus</source>
      <translation>Ovalados, con un bastón oscuro junto al núcleo</translation>
    </message>
    <message>
      <source>Overview</source>
      <translation>Vista general</translation>
    </message>
    <message>
      <source>Page {page} of {count}</source>
      <translation>Página {page} de {count}</translation>
    </message>
    <message>
      <source>Pan the field</source>
      <translation>Desplazar el campo</translation>
    </message>
    <message>
      <source>Parasites</source>
      <translation>Parásitos</translation>
    </message>
    <message>
      <source>Parasites found</source>
      <translation>Se encontraron parásitos</translation>
    </message>
    <message>
      <source>Parasites per field</source>
      <translation>Parásitos por campo</translation>
    </message>
    <message>
      <source>Parasites per infected cell</source>
      <translation>Parásitos por célula infectada</translation>
    </message>
    <message>
      <source>Parasites per mL</source>
      <translation>Parásitos por mL</translation>
    </message>
    <message>
      <source>Parasites per vacuole</source>
      <translation>Parásitos por vacuola</translation>
    </message>
    <message>
      <source>Pause</source>
      <translation>Pausar</translation>
    </message>
    <message>
      <source>Pixel size</source>
      <translation>Tamaño de píxel</translation>
    </message>
    <message>
      <source>Pixel size…</source>
      <translation>Tamaño de píxel…</translation>
    </message>
    <message>
      <source>Plane and channel</source>
      <translation>Plano y canal</translation>
    </message>
    <message>
      <source>Plane and channel…</source>
      <translation>Plano y canal…</translation>
    </message>
    <message>
      <source>Platelet</source>
      <translation>Plaqueta</translation>
    </message>
    <message>
      <source>Plots by group</source>
      <translation>Gráficos por grupo</translation>
    </message>
    <message>
      <source>Positive</source>
      <translation>Positivas</translation>
    </message>
    <message>
      <source>Possible Toxoplasma tachyzoites to review</source>
      <translation>Posibles taquizoítos de Toxoplasma por revisar</translation>
    </message>
    <message>
      <source>Possible parasites to review</source>
      <translation>Posibles parásitos por revisar</translation>
    </message>
    <message>
      <source>Preliminary: this result has not been signed off.</source>
      <translation>Preliminar: este resultado no ha sido firmado.</translation>
    </message>
    <message>
      <source>Preparing the report…</source>
      <translation>Preparando el informe…</translation>
    </message>
    <message>
      <source>Previous field</source>
      <translation>Campo anterior</translation>
    </message>
    <message>
      <source>Previous tachyzoite</source>
      <translation>Taquizoíto anterior</translation>
    </message>
    <message>
      <source>Quit</source>
      <translation>Salir</translation>
    </message>
    <message>
      <source>Random sample</source>
      <translation>Muestra aleatoria</translation>
    </message>
    <message>
      <source>Reading field {number:,} of {count:,}…</source>
      <translation>Leyendo el campo {number:,} de {count:,}…</translation>
    </message>
    <message>
      <source>Received</source>
      <translation>Recepción</translation>
    </message>
    <message>
      <source>Received on</source>
      <translation>Fecha de recepción</translation>
    </message>
    <message>
      <source>Red and blue are swapped</source>
      <translation>El rojo y el azul están intercambiados</translation>
    </message>
    <message>
      <source>Red cell</source>
      <translation>Eritrocito</translation>
    </message>
    <message>
      <source>Red parts support the most likely class, and blue parts count against it.</source>
      <translation>Las zonas rojas apoyan la clase más probable, y las azules la contradicen.</translation>
    </message>
    <message>
      <source>Redo</source>
      <translation>Rehacer</translation>
    </message>
    <message>
      <source>Redone: {edit}</source>
      <translation>Rehecho: {edit}</translation>
    </message>
    <message>
      <source>Reference pictures</source>
      <translation>Imágenes de referencia</translation>
    </message>
    <message>
      <source>Reference pictures: rendered by the program, not real specimens</source>
      <translation>Imágenes de referencia: simuladas por el programa, no son muestras reales</translation>
    </message>
    <message>
      <source>Remember for this camera, at this objective: {camera}</source>
      <translation>Recordar para esta cámara, con este objetivo: {camera}</translation>
    </message>
    <message>
      <source>Remove</source>
      <translation>Quitar</translation>
    </message>
    <message>
      <source>Remove an excluded region</source>
      <translation>Quitar una región excluida</translation>
    </message>
    <message>
      <source>Remove fields…</source>
      <translation>Quitar campos…</translation>
    </message>
    <message>
      <source>Remove {count} field</source>
      <translation>Quitar {count} campo</translation>
    </message>
    <message>
      <source>Remove {count} field from this slide, with its corrections? Your image files are not changed.</source>
      <translation>¿Quitar {count} campo de esta lámina, con sus correcciones? Sus archivos de imagen no se modifican.</translation>
    </message>
    <message>
      <source>Remove {count} fields</source>
      <translation>Quitar {count} campos</translation>
    </message>
    <message>
      <source>Remove {count} fields from this slide, with their corrections? Your image files are not changed.</source>
      <translation>¿Quitar {count} campos de esta lámina, con sus correcciones? Sus archivos de imagen no se modifican.</translation>
    </message>
    <message>
      <source>Rendered parasites missed on your fields</source>
      <translation>Parásitos simulados omitidos en sus campos</translation>
    </message>
    <message>
      <source>Reopen</source>
      <translation>Reabrir</translation>
    </message>
    <message>
      <source>Reopen the slide</source>
      <translation>Reabrir la lámina</translation>
    </message>
    <message>
      <source>Reopen “{sample_id}”? The signature of {name} is withdrawn, and the audit trail records it.</source>
      <translation>¿Reabrir «{sample_id}»? Se retira la firma de {name}, y queda en el historial de cambios.</translation>
    </message>
    <message>
      <source>Reopened</source>
      <translation>Reabierta</translation>
    </message>
    <message>
      <source>Reopen…</source>
      <translation>Reabrir…</translation>
    </message>
    <message>
      <source>Replace</source>
      <translation>Reemplazar</translation>
    </message>
    <message>
      <source>Replace the earlier export in {directory}?</source>
      <translation>¿Reemplazar la exportación anterior en {directory}?</translation>
    </message>
    <message>
      <source>Replicate</source>
      <translation>Réplica</translation>
    </message>
    <message>
      <source>Replicates, with mean and 95% interval</source>
      <translation>Réplicas, con la media y el intervalo del 95%</translation>
    </message>
    <message>
      <source>Report of {sample_id}</source>
      <translation>Informe de {sample_id}</translation>
    </message>
    <message>
      <source>Report printed</source>
      <translation>Informe impreso</translation>
    </message>
    <message>
      <source>Report…</source>
      <translation>Informe…</translation>
    </message>
    <message>
      <source>Reset</source>
      <translation>Restablecer</translation>
    </message>
    <message>
      <source>Resume</source>
      <translation>Reanudar</translation>
    </message>
    <message>
      <source>Review a random sample</source>
      <translation>Revisar una muestra aleatoria</translation>
    </message>
    <message>
      <source>Review {count} object</source>
      <translation>Revisar {count} objeto</translation>
    </message>
    <message>
      <source>Review {count} objects</source>
      <translation>Revisar {count} objetos</translation>
    </message>
    <message>
      <source>Reviewed {count} of {total}. The corrected count appears after the last.</source>
      <translation>Revisados {count} de {total}. El recuento corregido aparece tras el último.</translation>
    </message>
    <message>
      <source>Round or oval, with a wall, often budding</source>
      <translation>Redonda u ovalada, con pared, a menudo en gemación</translation>
    </message>
    <message>
      <source>Ruler</source>
      <translation>Regla</translation>
    </message>
    <message>
      <source>Sample ID</source>
      <translation>ID de muestra</translation>
    </message>
    <message>
      <source>Sample sheet or plate map</source>
      <translation>Hoja de muestras o mapa de placa</translation>
    </message>
    <message>
      <source>Sample sheet or plate map…</source>
      <translation>Hoja de muestras o mapa de placa…</translation>
    </message>
    <message>
      <source>Sample {sample_id}</source>
      <translation>Muestra {sample_id}</translation>
    </message>
    <message>
      <source>Save</source>
      <translation>Guardar</translation>
    </message>
    <message>
      <source>Save as PNG…</source>
      <translation>Guardar como PNG…</translation>
    </message>
    <message>
      <source>Save as SVG…</source>
      <translation>Guardar como SVG…</translation>
    </message>
    <message>
      <source>Save as microscope</source>
      <translation>Guardar como microscopio</translation>
    </message>
    <message>
      <source>Save the plot</source>
      <translation>Guardar el gráfico</translation>
    </message>
    <message>
      <source>Save the report</source>
      <translation>Guardar el informe</translation>
    </message>
    <message>
      <source>Saved as {path}</source>
      <translation>Guardado como {path}</translation>
    </message>
    <message>
      <source>Saved {path}</source>
      <translation>Se guardó {path}</translation>
    </message>
    <message>
      <source>Saved: {edit}</source>
      <translation>Guardado: {edit}</translation>
    </message>
    <message>
      <source>Scale bar</source>
      <translation>Barra de escala</translation>
    </message>
    <message>
      <source>Scored by another model: {name}</source>
      <translation>Puntuado por otro modelo: {name}</translation>
    </message>
    <message>
      <source>Screen again</source>
      <translation>Analizar de nuevo</translation>
    </message>
    <message>
      <source>Screen “{sample_id}” again with the new model?</source>
      <translation>¿Analizar «{sample_id}» de nuevo con el modelo nuevo?</translation>
    </message>
    <message>
      <source>Screening is not finished</source>
      <translation>El análisis no ha terminado</translation>
    </message>
    <message>
      <source>Screening progress</source>
      <translation>Progreso del análisis</translation>
    </message>
    <message>
      <source>Select</source>
      <translation>Seleccionar</translation>
    </message>
    <message>
      <source>Select an object first.</source>
      <translation>Seleccione primero un objeto.</translation>
    </message>
    <message>
      <source>Select several tiles or slides</source>
      <translation>Seleccionar varias miniaturas o láminas</translation>
    </message>
    <message>
      <source>Semicolons, with decimal commas (1,5)</source>
      <translation>Punto y coma, con coma decimal (1,5)</translation>
    </message>
    <message>
      <source>Semicolons, with decimal points (1.5; Switzerland)</source>
      <translation>Punto y coma, con punto decimal (1.5; Suiza)</translation>
    </message>
    <message>
      <source>Sensitivity</source>
      <translation>Sensibilidad</translation>
    </message>
    <message>
      <source>Sensor</source>
      <translation>Sensor</translation>
    </message>
    <message>
      <source>Separators</source>
      <translation>Separadores</translation>
    </message>
    <message>
      <source>Shift or Ctrl</source>
      <translation>Mayús o Ctrl</translation>
    </message>
    <message>
      <source>Shortcuts</source>
      <translation>Atajos de teclado</translation>
    </message>
    <message>
      <source>Show</source>
      <translation>Mostrar</translation>
    </message>
    <message>
      <source>Show data folder</source>
      <translation>Mostrar la carpeta de datos</translation>
    </message>
    <message>
      <source>Show the &amp;report afterwards</source>
      <translation>Mostrar el &amp;informe después</translation>
    </message>
    <message>
      <source>Sign off</source>
      <translation>Firmar</translation>
    </message>
    <message>
      <source>Sign off &amp;anyway</source>
      <translation>Firmar de &amp;todos modos</translation>
    </message>
    <message>
      <source>Sign off…</source>
      <translation>Firmar…</translation>
    </message>
    <message>
      <source>Sign-off</source>
      <translation>Firma</translation>
    </message>
    <message>
      <source>Signed by</source>
      <translation>Firmada por</translation>
    </message>
    <message>
      <source>Signed off</source>
      <translation>Firmadas</translation>
    </message>
    <message>
      <source>Signed off by</source>
      <translation>Firmado por</translation>
    </message>
    <message>
      <source>Signed off by {name}, {time}. The slide is locked.</source>
      <translation>Firmada por {name}, {time}. La lámina está bloqueada.</translation>
    </message>
    <message>
      <source>Slide</source>
      <translation>Lámina</translation>
    </message>
    <message>
      <source>Slide details</source>
      <translation>Detalles de la lámina</translation>
    </message>
    <message>
      <source>Slides</source>
      <translation>Láminas</translation>
    </message>
    <message>
      <source>Slides added from the backup: {added}. Already in the casebook: {skipped}.</source>
      <translation>Láminas añadidas desde la copia: {added}. Ya estaban en el registro de casos: {skipped}.</translation>
    </message>
    <message>
      <source>Slides shown</source>
      <translation>Láminas mostradas</translation>
    </message>
    <message>
      <source>Slides to sign off: {count}</source>
      <translation>Láminas por firmar: {count}</translation>
    </message>
    <message>
      <source>Slides with the same group and replicate are pooled.</source>
      <translation>Las láminas con el mismo grupo y réplica se combinan.</translation>
    </message>
    <message>
      <source>Slides without an assessable field: {count:,}</source>
      <translation>Láminas sin ningún campo evaluable: {count:,}</translation>
    </message>
    <message>
      <source>Small</source>
      <translation>Pequeño</translation>
    </message>
    <message>
      <source>Software</source>
      <translation>Software</translation>
    </message>
    <message>
      <source>Some of your cells, above their FCGAN translations</source>
      <translation>Algunas de sus células, sobre sus traducciones de la FCGAN</translation>
    </message>
    <message>
      <source>Specimen</source>
      <translation>Tipo de muestra</translation>
    </message>
    <message>
      <source>Split off</source>
      <translation>Separar</translation>
    </message>
    <message>
      <source>Square size</source>
      <translation>Tamaño del cuadro</translation>
    </message>
    <message>
      <source>Squares of the grid, by the edge rule</source>
      <translation>Cuadros de la cuadrícula, con la regla de los bordes</translation>
    </message>
    <message>
      <source>Stain</source>
      <translation>Tinción</translation>
    </message>
    <message>
      <source>Start</source>
      <translation>Iniciar</translation>
    </message>
    <message>
      <source>Stop learning</source>
      <translation>Detener el aprendizaje</translation>
    </message>
    <message>
      <source>Strongest findings (scale bar {length:g} µm)</source>
      <translation>Hallazgos más claros (barra de escala de {length:g} µm)</translation>
    </message>
    <message>
      <source>Support from the field</source>
      <translation>Apoyo del campo</translation>
    </message>
    <message>
      <source>Switch free / intracellular</source>
      <translation>Cambiar libre / intracelular</translation>
    </message>
    <message>
      <source>System</source>
      <translation>Del sistema</translation>
    </message>
    <message>
      <source>Tables</source>
      <translation>Tablas</translation>
    </message>
    <message>
      <source>Tachyzoite</source>
      <translation>Taquizoíto</translation>
    </message>
    <message>
      <source>Tachyzoites</source>
      <translation>Taquizoítos</translation>
    </message>
    <message>
      <source>Tachyzoites are recognized by their size, and nothing in this field shows how large a pixel is. There is no count until the pixel size is set.</source>
      <translation>Los taquizoítos se reconocen por su tamaño, y nada en este campo indica cuánto mide un píxel. No hay recuento hasta que se fije el tamaño de píxel.</translation>
    </message>
    <message>
      <source>Tachyzoites found: {positive}. None found: {negative}. Needs review: {unresolved}.</source>
      <translation>Con taquizoítos: {positive}. No encontrados: {negative}. Requieren revisión: {unresolved}.</translation>
    </message>
    <message>
      <source>Tachyzoites nearby</source>
      <translation>Taquizoítos cercanos</translation>
    </message>
    <message>
      <source>That is too little to learn from: {area:.2g} mm² of assessable fields, where {minimum} mm² is the minimum (about three fields at ×1000). Twenty fields or more are better.</source>
      <translation>Es muy poco para aprender: {area:.2g} mm² de campos evaluables, y el mínimo es {minimum} mm² (unos tres campos a ×1000). Es mejor usar veinte campos o más.</translation>
    </message>
    <message>
      <source>The Spanish and Chinese texts are model-translated, and no native speaker has checked them.</source>
      <translation>Los textos en español y chino fueron traducidos por un modelo de IA, y ningún hablante nativo los ha revisado.</translation>
    </message>
    <message>
      <source>The backup is written, but lacks moved or changed images ({count}), such as {name}.</source>
      <translation>La copia se guardó, pero le faltan imágenes movidas o modificadas ({count}), como {name}.</translation>
    </message>
    <message>
      <source>The bundled model and the one in use cannot be deleted.</source>
      <translation>No se pueden eliminar el modelo incluido ni el que está en uso.</translation>
    </message>
    <message>
      <source>The casebook is damaged</source>
      <translation>El registro de casos está dañado</translation>
    </message>
    <message>
      <source>The casebook {path} could not be used. {cause}</source>
      <translation>No se pudo usar el registro de casos {path}. {cause}</translation>
    </message>
    <message>
      <source>The casebook {path} is damaged. Restart Toxoscope to restore a snapshot.</source>
      <translation>El registro de casos {path} está dañado. Reinicie Toxoscope para restaurar una instantánea.</translation>
    </message>
    <message>
      <source>The casebook {path} is missing.</source>
      <translation>Falta el registro de casos {path}.</translation>
    </message>
    <message>
      <source>The cells on this slide suggest about {size:.2g} µm.</source>
      <translation>Las células de esta lámina sugieren unos {size:.2g} µm.</translation>
    </message>
    <message>
      <source>The colors look like a Giemsa stain with red and blue swapped. Export the image again as RGB, or correct the order under Plane and channel.</source>
      <translation>Los colores parecen los de una tinción de Giemsa con el rojo y el azul intercambiados. Exporte la imagen de nuevo como RGB, o corrija el orden en Plano y canal.</translation>
    </message>
    <message>
      <source>The damaged file is kept in {directory}. Work done after the snapshot must be repeated. File ▸ Open a backup adds the slides of a backup that you made.</source>
      <translation>El archivo dañado se conserva en {directory}. Hay que repetir el trabajo posterior a la instantánea. Archivo ▸ Abrir una copia de seguridad añade las láminas de una copia que usted haya hecho.</translation>
    </message>
    <message>
      <source>The disk is full. Free some space and try again.</source>
      <translation>El disco está lleno. Libere espacio e inténtelo de nuevo.</translation>
    </message>
    <message>
      <source>The disk is full. Free some space, or choose another disk, and try again.</source>
      <translation>El disco está lleno. Libere espacio o elija otro disco, e inténtelo de nuevo.</translation>
    </message>
    <message>
      <source>The disk is read-only.</source>
      <translation>El disco es de solo lectura.</translation>
    </message>
    <message>
      <source>The disk reported an error, and may be full.</source>
      <translation>El disco informó de un error y puede estar lleno.</translation>
    </message>
    <message>
      <source>The disk that holds the data folder {path} is full. Free some space and start again.</source>
      <translation>El disco de la carpeta de datos {path} está lleno. Libere espacio y vuelva a iniciar.</translation>
    </message>
    <message>
      <source>The export is written, but some fields lack their pictures ({count}). {reason}</source>
      <translation>La exportación se guardó, pero a algunos campos les faltan sus imágenes ({count}). {reason}</translation>
    </message>
    <message>
      <source>The field is black or far too dark. Check the lamp and the exposure.</source>
      <translation>El campo está negro o demasiado oscuro. Revise la lámpara y la exposición.</translation>
    </message>
    <message>
      <source>The field is out of focus. Focus and photograph it again.</source>
      <translation>El campo está desenfocado. Enfoque y fotografíelo de nuevo.</translation>
    </message>
    <message>
      <source>The file or its folder is read-only.</source>
      <translation>El archivo o su carpeta es de solo lectura.</translation>
    </message>
    <message>
      <source>The grid gives the pixel size, so the fields are screened again. Your corrections are kept.</source>
      <translation>La cuadrícula da el tamaño de píxel, así que los campos se analizan de nuevo. Sus correcciones se conservan.</translation>
    </message>
    <message>
      <source>The image is a negative</source>
      <translation>La imagen es un negativo</translation>
    </message>
    <message>
      <source>The language changes when you next start Toxoscope.</source>
      <translation>El idioma cambiará la próxima vez que inicie Toxoscope.</translation>
    </message>
    <message>
      <source>The line is {count:.0f} pixels long.</source>
      <translation>La línea mide {count:.0f} píxeles.</translation>
    </message>
    <message>
      <source>The model’s score of {score:.2f} combines:</source>
      <translation>La puntuación de {score:.2f} del modelo combina:</translation>
    </message>
    <message>
      <source>The new model did better than the current one.</source>
      <translation>El modelo nuevo dio mejor resultado que el actual.</translation>
    </message>
    <message>
      <source>The new model was not better than the current one.</source>
      <translation>El modelo nuevo no fue mejor que el actual.</translation>
    </message>
    <message>
      <source>The next image starts a new slide.</source>
      <translation>La próxima imagen inicia una lámina nueva.</translation>
    </message>
    <message>
      <source>The pixel size is given as {stated:.3g} µm, but the cells suggest {estimated:.3g} µm. There is no count until this is settled.</source>
      <translation>El tamaño de píxel indicado es {stated:.3g} µm, pero las células sugieren {estimated:.3g} µm. No hay recuento hasta que se aclare.</translation>
    </message>
    <message>
      <source>The report lacks some pictures. {reason}</source>
      <translation>Al informe le faltan algunas imágenes. {reason}</translation>
    </message>
    <message>
      <source>The selected slides are already signed off.</source>
      <translation>Las láminas seleccionadas ya están firmadas.</translation>
    </message>
    <message>
      <source>The sharpest of each region</source>
      <translation>El más nítido de cada región</translation>
    </message>
    <message>
      <source>The sheet lists {slide} both as {first} and as {second}. Name each slide by its full ID.</source>
      <translation>La hoja incluye {slide} como {first} y también como {second}. Nombre cada lámina con su ID completo.</translation>
    </message>
    <message>
      <source>The sheet names none of the slides. It has names such as {name}, and they have IDs such as {slide}.</source>
      <translation>La hoja no nombra ninguna de las láminas. Tiene nombres como {name}, y ellas tienen ID como {slide}.</translation>
    </message>
    <message>
      <source>The size of one pixel</source>
      <translation>El tamaño de un píxel</translation>
    </message>
    <message>
      <source>The slide already has a different field from {path}.</source>
      <translation>La lámina ya tiene un campo distinto de {path}.</translation>
    </message>
    <message>
      <source>The slide has been deleted.</source>
      <translation>La lámina fue eliminada.</translation>
    </message>
    <message>
      <source>The slide has changed since it was signed off. Sign it off again.</source>
      <translation>La lámina cambió después de firmarse. Fírmela de nuevo.</translation>
    </message>
    <message>
      <source>The slide has no tachyzoites and nothing to review.</source>
      <translation>La lámina no tiene taquizoítos ni nada por revisar.</translation>
    </message>
    <message>
      <source>The snapshot of {time}</source>
      <translation>La instantánea del {time}</translation>
    </message>
    <message>
      <source>The snapshot of {time} is damaged too. Choose an earlier one.</source>
      <translation>La instantánea del {time} también está dañada. Elija una anterior.</translation>
    </message>
    <message>
      <source>The watched folder {directory} no longer exists, and is no longer watched.</source>
      <translation>La carpeta vigilada {directory} ya no existe y deja de vigilarse.</translation>
    </message>
    <message>
      <source>The {count} selected slides</source>
      <translation>Las {count} láminas seleccionadas</translation>
    </message>
    <message>
      <source>Theme</source>
      <translation>Tema</translation>
    </message>
    <message>
      <source>There are no images in {names}.</source>
      <translation>No hay imágenes en {names}.</translation>
    </message>
    <message>
      <source>There are no slides yet.</source>
      <translation>Todavía no hay láminas.</translation>
    </message>
    <message>
      <source>There is nothing to map yet.</source>
      <translation>Todavía no hay nada que representar.</translation>
    </message>
    <message>
      <source>This does not look like a micrograph.</source>
      <translation>Esto no parece una micrografía.</translation>
    </message>
    <message>
      <source>This is not available for whole slides.</source>
      <translation>Esto no está disponible para láminas escaneadas completas.</translation>
    </message>
    <message>
      <source>This looks like a fluorescence image. Toxoscope needs transmitted light.</source>
      <translation>Parece una imagen de fluorescencia. Toxoscope necesita luz transmitida.</translation>
    </message>
    <message>
      <source>This looks like a tissue section. Toxoscope finds tachyzoites only in smears, wet mounts and cultures.</source>
      <translation>Parece un corte de tejido. Toxoscope solo encuentra taquizoítos en frotis, montajes húmedos y cultivos.</translation>
    </message>
    <message>
      <source>This sample is rendered by the program; it is not a real slide.</source>
      <translation>Este ejemplo lo simula el programa; no es una lámina real.</translation>
    </message>
    <message>
      <source>This slide</source>
      <translation>Esta lámina</translation>
    </message>
    <message>
      <source>This slide has nothing under “{tab}”.</source>
      <translation>Esta lámina no tiene nada en «{tab}».</translation>
    </message>
    <message>
      <source>Threshold</source>
      <translation>Umbral</translation>
    </message>
    <message>
      <source>Tick at least one slide.</source>
      <translation>Marque al menos una lámina.</translation>
    </message>
    <message>
      <source>Tile size</source>
      <translation>Tamaño de las miniaturas</translation>
    </message>
    <message>
      <source>Time</source>
      <translation>Hora</translation>
    </message>
    <message>
      <source>Time frame</source>
      <translation>Fotograma</translation>
    </message>
    <message>
      <source>To</source>
      <translation>A</translation>
    </message>
    <message>
      <source>To review</source>
      <translation>Por revisar</translation>
    </message>
    <message>
      <source>Toolbar</source>
      <translation>Barra de herramientas</translation>
    </message>
    <message>
      <source>Toxoplasma tachyzoites</source>
      <translation>Taquizoítos de Toxoplasma</translation>
    </message>
    <message>
      <source>Toxoplasma tachyzoites found</source>
      <translation>Se encontraron taquizoítos de Toxoplasma</translation>
    </message>
    <message>
      <source>Toxoplasma tachyzoites found in {name}</source>
      <translation>Se encontraron taquizoítos de Toxoplasma en {name}</translation>
    </message>
    <message>
      <source>Toxoscope backups</source>
      <translation>Copias de seguridad de Toxoscope</translation>
    </message>
    <message>
      <source>Toxoscope can learn the look of your stain, optics and camera. Nothing needs to be labelled; controls and your corrections are used if there are any. It takes a few minutes, you can go on working, and the current model is kept.</source>
      <translation>Toxoscope puede aprender el aspecto de su tinción, su óptica y su cámara. No hace falta etiquetar nada; si hay controles y correcciones suyas, se usan. Tarda unos minutos, usted puede seguir trabajando y el modelo actual se conserva.</translation>
    </message>
    <message>
      <source>Toxoscope cannot write to its data folder {path} ({cause}). Make the folder writable, or set the environment variable TOXOSCOPE_HOME to another folder.</source>
      <translation>Toxoscope no puede escribir en su carpeta de datos {path} ({cause}). Permita escribir en ella, o indique otra carpeta en la variable de entorno TOXOSCOPE_HOME.</translation>
    </message>
    <message>
      <source>Toxoscope finds and counts Toxoplasma gondii tachyzoites, stained or unstained. A folder becomes a slide.
Your images are never changed and never leave this computer.</source>
      <translation>Toxoscope encuentra y cuenta taquizoítos de Toxoplasma gondii, teñidos o sin teñir. Cada carpeta es una lámina.
Sus imágenes nunca se modifican ni salen de este equipo.</translation>
    </message>
    <message>
      <source>Toxoscope is a research aid and not a diagnostic device.</source>
      <translation>Toxoscope es una ayuda para la investigación, no un dispositivo de diagnóstico.</translation>
    </message>
    <message>
      <source>Toxoscope is already running with this casebook. Use that window, or close it first.</source>
      <translation>Toxoscope ya está abierto con este registro de casos. Use esa ventana o ciérrela primero.</translation>
    </message>
    <message>
      <source>Toxoscope models</source>
      <translation>Modelos de Toxoscope</translation>
    </message>
    <message>
      <source>Toxoscope needs transmitted light: bright field, phase contrast or DIC.</source>
      <translation>Toxoscope necesita luz transmitida: campo claro, contraste de fases o DIC.</translation>
    </message>
    <message>
      <source>Toxoscope {version} finds Toxoplasma gondii tachyzoites in micrographs.</source>
      <translation>Toxoscope {version} encuentra taquizoítos de Toxoplasma gondii en micrografías.</translation>
    </message>
    <message>
      <source>True length</source>
      <translation>Longitud real</translation>
    </message>
    <message>
      <source>Try a sample</source>
      <translation>Probar un ejemplo</translation>
    </message>
    <message>
      <source>Twice as long, with brown pigment</source>
      <translation>El doble de largo, con pigmento pardo</translation>
    </message>
    <message>
      <source>Undo</source>
      <translation>Deshacer</translation>
    </message>
    <message>
      <source>Undone: {edit}</source>
      <translation>Deshecho: {edit}</translation>
    </message>
    <message>
      <source>Unit of {quantity}</source>
      <translation>Unidad de {quantity}</translation>
    </message>
    <message>
      <source>Unstained</source>
      <translation>Sin teñir</translation>
    </message>
    <message>
      <source>Update the map</source>
      <translation>Actualizar el mapa</translation>
    </message>
    <message>
      <source>Use</source>
      <translation>Usar</translation>
    </message>
    <message>
      <source>Use the new model</source>
      <translation>Usar el modelo nuevo</translation>
    </message>
    <message>
      <source>Use this for all new slides</source>
      <translation>Usar en todas las láminas nuevas</translation>
    </message>
    <message>
      <source>Use {size:.3g} µm</source>
      <translation>Usar {size:.3g} µm</translation>
    </message>
    <message>
      <source>Use {size:g} µm anyway</source>
      <translation>Usar {size:g} µm de todos modos</translation>
    </message>
    <message>
      <source>User</source>
      <translation>Usuario</translation>
    </message>
    <message>
      <source>User guide</source>
      <translation>Guía del usuario</translation>
    </message>
    <message>
      <source>Using {size:g} µm per pixel, as remembered for {camera}. Another objective needs its own.</source>
      <translation>Se usan {size:g} µm por píxel, el valor recordado para {camera}. Otro objetivo necesita su propio valor.</translation>
    </message>
    <message>
      <source>Vacuole sizes</source>
      <translation>Tamaños de vacuola</translation>
    </message>
    <message>
      <source>Vacuoles</source>
      <translation>Vacuolas</translation>
    </message>
    <message>
      <source>Vacuoles of 1/2/4/8/16+</source>
      <translation>Vacuolas de 1/2/4/8/16+</translation>
    </message>
    <message>
      <source>View of the slide</source>
      <translation>Vista de la lámina</translation>
    </message>
    <message>
      <source>Watch a folder…</source>
      <translation>Vigilar carpeta…</translation>
    </message>
    <message>
      <source>Watching {name}</source>
      <translation>Vigilando {name}</translation>
    </message>
    <message>
      <source>Where are the images now?</source>
      <translation>¿Dónde están ahora las imágenes?</translation>
    </message>
    <message>
      <source>Whole field</source>
      <translation>Campo completo</translation>
    </message>
    <message>
      <source>Whole fields</source>
      <translation>Campos completos</translation>
    </message>
    <message>
      <source>Worklist</source>
      <translation>Lista de trabajo</translation>
    </message>
    <message>
      <source>Writes CSV tables of the slides, fields and objects, and the audit trail.</source>
      <translation>Escribe tablas CSV de las láminas, los campos y los objetos, y el historial de cambios.</translation>
    </message>
    <message>
      <source>YYYY-MM-DD</source>
      <translation>AAAA-MM-DD</translation>
    </message>
    <message>
      <source>Yeast</source>
      <translation>Levadura</translation>
    </message>
    <message>
      <source>Your name</source>
      <translation>Su nombre</translation>
    </message>
    <message>
      <source>Zoom in</source>
      <translation>Acercar</translation>
    </message>
    <message>
      <source>Zoom out</source>
      <translation>Alejar</translation>
    </message>
    <message>
      <source>assumed</source>
      <translation>supuesto</translation>
    </message>
    <message>
      <source>channel {name}</source>
      <translation>canal {name}</translation>
    </message>
    <message>
      <source>classifying</source>
      <translation>clasificación</translation>
    </message>
    <message>
      <source>confirmed</source>
      <translation>confirmado</translation>
    </message>
    <message>
      <source>control</source>
      <translation>control</translation>
    </message>
    <message>
      <source>could not be read</source>
      <translation>no se pudo leer</translation>
    </message>
    <message>
      <source>counted</source>
      <translation>contado</translation>
    </message>
    <message>
      <source>duplicate of another field</source>
      <translation>duplicado de otro campo</translation>
    </message>
    <message>
      <source>empty for a smear; Neubauer: 100 µm = 0.1 mm</source>
      <translation>vacío para un frotis; Neubauer: 100 µm = 0.1 mm</translation>
    </message>
    <message>
      <source>empty to keep each slide's own</source>
      <translation>vacío para conservar el de cada lámina</translation>
    </message>
    <message>
      <source>estimated</source>
      <translation>estimado</translation>
    </message>
    <message>
      <source>excluded</source>
      <translation>excluido</translation>
    </message>
    <message>
      <source>farthest from it</source>
      <translation>más lejos de ella</translation>
    </message>
    <message>
      <source>finding cells</source>
      <translation>detección de células</translation>
    </message>
    <message>
      <source>fluorescence image</source>
      <translation>imagen de fluorescencia</translation>
    </message>
    <message>
      <source>focal plane {number} of {count}</source>
      <translation>plano focal {number} de {count}</translation>
    </message>
    <message>
      <source>for {count} parasite</source>
      <translation>para {count} parásito</translation>
    </message>
    <message>
      <source>for {count} parasites</source>
      <translation>para {count} parásitos</translation>
    </message>
    <message>
      <source>frame {number} of {count}</source>
      <translation>fotograma {number} de {count}</translation>
    </message>
    <message>
      <source>from file</source>
      <translation>del archivo</translation>
    </message>
    <message>
      <source>from grid</source>
      <translation>de la cuadrícula</translation>
    </message>
    <message>
      <source>from line to line; empty if there is no grid</source>
      <translation>de línea a línea; vacío si no hay cuadrícula</translation>
    </message>
    <message>
      <source>from the file or the red cells</source>
      <translation>del archivo o de los eritrocitos</translation>
    </message>
    <message>
      <source>image too small</source>
      <translation>imagen demasiado pequeña</translation>
    </message>
    <message>
      <source>in the well or flask, such as 200000 or 2e5</source>
      <translation>en el pozo o frasco, como 200000 o 2e5</translation>
    </message>
    <message>
      <source>in use</source>
      <translation>en uso</translation>
    </message>
    <message>
      <source>in {count} field</source>
      <translation>en {count} campo</translation>
    </message>
    <message>
      <source>in {count} fields</source>
      <translation>en {count} campos</translation>
    </message>
    <message>
      <source>infected cell</source>
      <translation>célula infectada</translation>
    </message>
    <message>
      <source>inverted</source>
      <translation>invertida</translation>
    </message>
    <message>
      <source>loss</source>
      <translation>pérdida</translation>
    </message>
    <message>
      <source>magnification too low</source>
      <translation>aumento demasiado bajo</translation>
    </message>
    <message>
      <source>model {name}</source>
      <translation>modelo {name}</translation>
    </message>
    <message>
      <source>nearest to the selected cell</source>
      <translation>más cerca de la célula seleccionada</translation>
    </message>
    <message>
      <source>no complete square</source>
      <translation>ningún cuadro completo</translation>
    </message>
    <message>
      <source>no image</source>
      <translation>sin imagen</translation>
    </message>
    <message>
      <source>not a micrograph</source>
      <translation>no es una micrografía</translation>
    </message>
    <message>
      <source>not assessable</source>
      <translation>no evaluable</translation>
    </message>
    <message>
      <source>not counted</source>
      <translation>no contado</translation>
    </message>
    <message>
      <source>not screened yet</source>
      <translation>aún sin analizar</translation>
    </message>
    <message>
      <source>not signed off</source>
      <translation>sin firmar</translation>
    </message>
    <message>
      <source>nucleated cell</source>
      <translation>célula nucleada</translation>
    </message>
    <message>
      <source>of {count} correction</source>
      <translation>de {count} corrección</translation>
    </message>
    <message>
      <source>of {count} corrections</source>
      <translation>de {count} correcciones</translation>
    </message>
    <message>
      <source>optional, such as “Bench 2, ×100”</source>
      <translation>opcional, como «Mesón 2, ×100»</translation>
    </message>
    <message>
      <source>optional: parasites for each host cell</source>
      <translation>opcional: parásitos por cada célula hospedera</translation>
    </message>
    <message>
      <source>or a stage micrometer; most exact</source>
      <translation>o un micrómetro de platina; lo más exacto</translation>
    </message>
    <message>
      <source>other</source>
      <translation>otro</translation>
    </message>
    <message>
      <source>other organism, refer</source>
      <translation>otro organismo, remitir</translation>
    </message>
    <message>
      <source>out of focus</source>
      <translation>desenfocado</translation>
    </message>
    <message>
      <source>overexposed</source>
      <translation>sobreexpuesto</translation>
    </message>
    <message>
      <source>pixel size does not fit the cells</source>
      <translation>el tamaño de píxel no concuerda con las células</translation>
    </message>
    <message>
      <source>pixel size unknown</source>
      <translation>tamaño de píxel desconocido</translation>
    </message>
    <message>
      <source>red and blue swapped</source>
      <translation>rojo y azul intercambiados</translation>
    </message>
    <message>
      <source>red cell</source>
      <translation>eritrocito</translation>
    </message>
    <message>
      <source>score {score:.2f}</source>
      <translation>puntuación {score:.2f}</translation>
    </message>
    <message>
      <source>score ≥ {threshold:.2f}</source>
      <translation>≥ {threshold:.2f}</translation>
    </message>
    <message>
      <source>screening again failed</source>
      <translation>falló el nuevo análisis</translation>
    </message>
    <message>
      <source>set by user</source>
      <translation>fijado por el usuario</translation>
    </message>
    <message>
      <source>sharpest of {count} focal planes</source>
      <translation>el más nítido de {count} planos focales</translation>
    </message>
    <message>
      <source>step</source>
      <translation>paso</translation>
    </message>
    <message>
      <source>tachyzoite</source>
      <translation>taquizoíto</translation>
    </message>
    <message>
      <source>tissue section</source>
      <translation>corte de tejido</translation>
    </message>
    <message>
      <source>to review</source>
      <translation>por revisar</translation>
    </message>
    <message>
      <source>too dark</source>
      <translation>demasiado oscuro</translation>
    </message>
    <message>
      <source>translating</source>
      <translation>traducción</translation>
    </message>
    <message>
      <source>{area} examined, in {assessed:,} of {count:,} field</source>
      <translation>{area} examinados, en {assessed:,} de {count:,} campo</translation>
    </message>
    <message>
      <source>{area} examined, in {assessed:,} of {count:,} fields</source>
      <translation>{area} examinados, en {assessed:,} de {count:,} campos</translation>
    </message>
    <message>
      <source>{count:,} (95%: {lower:,} to {upper:,})</source>
      <translation>{count:,} (95%: {lower:,} a {upper:,})</translation>
    </message>
    <message>
      <source>{count:,} field: {names}</source>
      <translation>{count:,} campo: {names}</translation>
    </message>
    <message>
      <source>{count:,} fields: {names}</source>
      <translation>{count:,} campos: {names}</translation>
    </message>
    <message>
      <source>{count:,} objects to review. A random {size} give a corrected count with its interval.</source>
      <translation>{count:,} objetos por revisar. Con {size} al azar se obtiene un recuento corregido y su intervalo.</translation>
    </message>
    <message>
      <source>{count:,} of {total:,} objects, by t-SNE of the FCGAN’s features</source>
      <translation>{count:,} de {total:,} objetos, según t-SNE de las características de la FCGAN</translation>
    </message>
    <message>
      <source>{count:,} parasite</source>
      <translation>{count:,} parásito</translation>
    </message>
    <message>
      <source>{count:,} parasites</source>
      <translation>{count:,} parásitos</translation>
    </message>
    <message>
      <source>{count:,} slide selected</source>
      <translation>{count:,} lámina seleccionada</translation>
    </message>
    <message>
      <source>{count:,} slides selected</source>
      <translation>{count:,} láminas seleccionadas</translation>
    </message>
    <message>
      <source>{count:,} tachyzoite</source>
      <translation>{count:,} taquizoíto</translation>
    </message>
    <message>
      <source>{count:,} tachyzoites</source>
      <translation>{count:,} taquizoítos</translation>
    </message>
    <message>
      <source>{count:,} to review</source>
      <translation>{count:,} por revisar</translation>
    </message>
    <message>
      <source>{count:,} to screen</source>
      <translation>{count:,} por analizar</translation>
    </message>
    <message>
      <source>{count} field</source>
      <translation>{count} campo</translation>
    </message>
    <message>
      <source>{count} field could not be examined.</source>
      <translation>No se pudo examinar {count} campo.</translation>
    </message>
    <message>
      <source>{count} field is not screened yet.</source>
      <translation>Falta analizar {count} campo.</translation>
    </message>
    <message>
      <source>{count} fields</source>
      <translation>{count} campos</translation>
    </message>
    <message>
      <source>{count} fields are not screened yet.</source>
      <translation>Faltan {count} campos por analizar.</translation>
    </message>
    <message>
      <source>{count} fields could not be examined.</source>
      <translation>No se pudieron examinar {count} campos.</translation>
    </message>
    <message>
      <source>{file} could not be read. Save it as XLSX or as CSV UTF-8.</source>
      <translation>No se pudo leer {file}. Guárdelo como XLSX o como CSV UTF-8.</translation>
    </message>
    <message>
      <source>{file} is larger than {size} MB.</source>
      <translation>{file} ocupa más de {size} MB.</translation>
    </message>
    <message>
      <source>{file} is neither a sample sheet, with columns named slide and group, nor a plate map, with rows A, B, … and columns 1, 2, ….</source>
      <translation>{file} no es una hoja de muestras, con columnas llamadas slide y group, ni un mapa de placa, con filas A, B, … y columnas 1, 2, ….</translation>
    </message>
    <message>
      <source>{file}, row {row}: {name} has no group. Fill in every row.</source>
      <translation>{file}, fila {row}: {name} no tiene grupo. Complete todas las filas.</translation>
    </message>
    <message>
      <source>{name} cannot be read as an image.</source>
      <translation>{name} no se puede leer como imagen.</translation>
    </message>
    <message>
      <source>{name} has been moved or deleted.</source>
      <translation>{name} fue movido o eliminado.</translation>
    </message>
    <message>
      <source>{name} has changed since it was screened. Locate the original.</source>
      <translation>{name} cambió después de analizarse. Localice el original.</translation>
    </message>
    <message>
      <source>{name} is not a Toxoscope backup, or is damaged.</source>
      <translation>{name} no es una copia de seguridad de Toxoscope, o está dañado.</translation>
    </message>
    <message>
      <source>{name}. Scale bar {length:g} µm.</source>
      <translation>{name}. Barra de escala de {length:g} µm.</translation>
    </message>
    <message>
      <source>{name}: {before} tachyzoites before, {after} after</source>
      <translation>{name}: {before} taquizoítos antes, {after} después</translation>
    </message>
    <message>
      <source>{path} cannot be read, because this user account lacks permission.</source>
      <translation>No se puede leer {path}, porque esta cuenta de usuario no tiene permiso.</translation>
    </message>
    <message>
      <source>{path} cannot be written, because its folder is read-only.</source>
      <translation>No se puede escribir {path}, porque su carpeta es de solo lectura.</translation>
    </message>
    <message>
      <source>{path} cannot be written.</source>
      <translation>No se puede escribir {path}.</translation>
    </message>
    <message>
      <source>{path} cannot be written. If it is open in Excel or another program, close it.</source>
      <translation>No se puede escribir {path}. Si está abierto en Excel u otro programa, ciérrelo.</translation>
    </message>
    <message>
      <source>{path} cannot be written. It is read-only, or open in another program.</source>
      <translation>No se puede escribir {path}. Es de solo lectura o está abierto en otro programa.</translation>
    </message>
    <message>
      <source>{path} is damaged, or is not a casebook.</source>
      <translation>{path} está dañado o no es un registro de casos.</translation>
    </message>
    <message>
      <source>{path} is damaged. Choose another folder.</source>
      <translation>{path} está dañado. Elija otra carpeta.</translation>
    </message>
    <message>
      <source>{path} is not a Toxoscope casebook.</source>
      <translation>{path} no es un registro de casos de Toxoscope.</translation>
    </message>
    <message>
      <source>{path} is not from an earlier export, or was edited since, so it will not be replaced. Move it, or choose another folder.</source>
      <translation>{path} no proviene de una exportación anterior, o se editó después, así que no se reemplazará. Muévalo o elija otra carpeta.</translation>
    </message>
    <message>
      <source>{path} was written by a newer Toxoscope. Update this one to open it.</source>
      <translation>{path} fue escrito por una versión más reciente de Toxoscope. Actualice esta para abrirlo.</translation>
    </message>
    <message>
      <source>{quantity}: enter a number from {minimum} to {maximum} {unit}.</source>
      <translation>{quantity}: escriba un número entre {minimum} y {maximum} {unit}.</translation>
    </message>
    <message>
      <source>{quantity}: “{text}” can be read in two ways. Which do you mean?</source>
      <translation>{quantity}: «{text}» se puede leer de dos maneras. ¿Cuál quiere decir?</translation>
    </message>
    <message>
      <source>{sample:,} of {population:,} objects to review</source>
      <translation>{sample:,} de {population:,} objetos por revisar</translation>
    </message>
    <message>
      <source>“{name}” was trained from boxes, and learns only from more boxes.</source>
      <translation>«{name}» se entrenó con recuadros, y solo aprende de más recuadros.</translation>
    </message>
    <message>
      <source>“{sample_id}” is signed off. Reopen it first.</source>
      <translation>«{sample_id}» está firmada. Reábrala primero.</translation>
    </message>
    <message>
      <source>“{sample_id}” is signed off. Reopen it to change it.</source>
      <translation>«{sample_id}» está firmada. Reábrala para modificarla.</translation>
    </message>
    <message>
      <source>✓ reviewed</source>
      <translation>✓ revisado</translation>
    </message>
  </context>
</TS>
